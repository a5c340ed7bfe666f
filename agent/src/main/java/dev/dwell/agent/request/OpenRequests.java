package dev.dwell.agent.request;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The time wheel's inbox. A request takes a slot when it starts and frees it when it ends, and at each tick the wheel
 * looks at those that are left. Unlike a queue it fills with concurrency, not with rate, and a thread tends to reuse
 * its own slot, so threads do not contend.
 */
public final class OpenRequests {
    private static final int MAX_PROBES = 64;

    private final Slots<TrackedRequest> slots;

    OpenRequests(int capacity) {
        slots = new Slots<>(capacity);
    }

    /** False if no free slot was found. */
    boolean add(TrackedRequest request, Lane lane) {
        int size = slots.length();
        int slot = lane.slotHint < size ? lane.slotHint : lane.slotHint % size;
        for (int probe = 0; probe < MAX_PROBES; probe++) {
            if (slots.get(slot) == null) {
                request.slot = slot;
                if (slots.compareAndSet(slot, null, request)) {
                    lane.slotHint = slot;
                    return true;
                }
            }
            slot = ThreadLocalRandom.current().nextInt(size);
        }
        request.slot = -1;
        return false;
    }

    /**
     * Does nothing the second time. Not atomic: only a request that ends just as the watchdog gives it up is removed twice at
     * once, and at worst that leaves one other request unwatched.
     */
    public void remove(TrackedRequest request) {
        if (request.slot >= 0 && request.equals(slots.get(request.slot))) {
            slots.lazySet(request.slot, null);
        }
    }

    public List<TrackedRequest> list() {
        List<TrackedRequest> open = new ArrayList<>();
        for (int slot = slots.nextTaken(0); slot < slots.length(); slot = slots.nextTaken(slot + 1)) {
            TrackedRequest request = slots.get(slot);
            if (request != null) {
                open.add(request);
            }
        }
        return open;
    }
}
