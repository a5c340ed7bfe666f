package dev.dwell.agent.request;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The time wheel's inbox. A request takes a slot when it starts and frees it when it ends, and at each tick the wheel
 * looks at those that are left. Unlike a queue it fills with concurrency, not with rate, and a thread tends to reuse
 * its own slot, so threads do not contend.
 */
public final class OpenRequests {
    private static final int MAX_PROBES = 64;

    private static final int FIRST_REACH = 1024;
    private static final int PROBES_BEFORE_WIDENING = 4;

    private final Slots<TrackedRequest> slots;

    /** How many of the slots are in use and searched. It grows with concurrency, so a scan at low load is short. */
    private final AtomicInteger reach;

    OpenRequests(int capacity) {
        slots = new Slots<>(capacity);
        reach = new AtomicInteger(Math.min(capacity, FIRST_REACH));
    }

    /** False if no free slot was found. */
    boolean add(TrackedRequest request, Lane lane) {
        int size = reach.get();
        int slot = lane.slotHint < size ? lane.slotHint : lane.slotHint % size;
        for (int probe = 1; probe <= MAX_PROBES; probe++) {
            if (slots.get(slot) == null) {
                request.slot = slot;
                if (slots.compareAndSet(slot, null, request)) {
                    lane.slotHint = slot;
                    return true;
                }
            }
            if (probe % PROBES_BEFORE_WIDENING == 0 && size < slots.length()) {
                reach.compareAndSet(size, Math.min(slots.length(), 2 * size));
                size = reach.get();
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
        int end = reach.get();
        for (int slot = slots.nextTaken(0, end); slot < end; slot = slots.nextTaken(slot + 1, end)) {
            TrackedRequest request = slots.get(slot);
            if (request != null) {
                open.add(request);
            }
        }
        return open;
    }
}
