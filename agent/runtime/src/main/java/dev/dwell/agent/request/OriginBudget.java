package dev.dwell.agent.request;

import dev.dwell.agent.call.Call;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.jvm.HeapShare;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** How many stack traces of calls and hand-overs the open requests may hold. Nothing gives one back: the watchdog counts them anew. */
public final class OriginBudget {
    private static final int MAX_ORIGINS = HeapShare.count(200, 20_000, Call.ORIGIN_BYTES);
    private static final long COUNT_EVERY_NANOS = 1_000_000_000;

    private final HeapBudgets budgets;
    private final AtomicInteger taken = new AtomicInteger();
    private long nextCount;

    OriginBudget(HeapBudgets budgets) {
        this.budgets = budgets;
    }

    boolean take() {
        int most = budgets.scale(MAX_ORIGINS);
        return taken.get() < most && taken.getAndIncrement() < most;
    }

    long heldBytes() {
        return (long) taken.get() * Call.ORIGIN_BYTES;
    }

    /**
     * For the watchdog's thread. It counts only if any has been taken or was held at the last count, and among many requests only
     * once a second.
     */
    public void recount(List<TrackedRequest> open, boolean areFew, long now) {
        if (taken.get() > 0 && (areFew || now >= nextCount)) {
            nextCount = now + COUNT_EVERY_NANOS;
            int held = 0;
            for (TrackedRequest request : open) {
                held += request.countOrigins();
            }
            taken.set(held);
        }
    }
}
