package dev.dwell.agent.request;

import dev.dwell.agent.call.Call;
import dev.dwell.agent.jvm.HeapShare;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** How many stack traces of calls and hand-overs the open requests may hold. Nothing gives one back: the watchdog counts them anew. */
public final class OriginBudget {
    private static final int MAX_ORIGINS = HeapShare.count(200, 20_000, Call.ORIGIN_BYTES);
    private static final long COUNT_EVERY_NANOS = 1_000_000_000;

    private final AtomicInteger free = new AtomicInteger(MAX_ORIGINS);
    private long nextCount;

    boolean take() {
        return free.get() > 0 && free.getAndDecrement() > 0;
    }

    /**
     * For the watchdog's thread. It counts only if any has been taken or was held at the last count, and among many requests only
     * once a second.
     */
    public void recount(List<TrackedRequest> open, boolean areFew, long now) {
        if (free.get() < MAX_ORIGINS && (areFew || now >= nextCount)) {
            nextCount = now + COUNT_EVERY_NANOS;
            int held = 0;
            for (TrackedRequest request : open) {
                held += request.countOrigins();
            }
            free.set(MAX_ORIGINS - held);
        }
    }
}
