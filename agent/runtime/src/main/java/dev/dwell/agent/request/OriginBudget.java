package dev.dwell.agent.request;

import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.agent.stack.Origin;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The heap that the open requests' stack traces of calls and hand-overs may take. Nothing gives any back: the watchdog counts them anew. */
public final class OriginBudget {
    private static final long MAX_BYTES = HeapShare.atMost(64 << 20);
    private static final long COUNT_EVERY_NANOS = 1_000_000_000;

    private final HeapBudgets budgets;
    private final AtomicLong taken = new AtomicLong();
    private long nextCount;

    OriginBudget(HeapBudgets budgets) {
        this.budgets = budgets;
    }

    /** This thread's stack; null if there is no room for it. */
    @Nullable
    Origin take() {
        if (taken.get() >= budgets.scale(MAX_BYTES)) {
            return null;
        }
        Origin origin = new Origin();
        taken.addAndGet(origin.bytes());
        return origin;
    }

    long heldBytes() {
        return taken.get();
    }

    /**
     * For the watchdog's thread. It counts only if any has been taken or was held at the last count, and among many requests only
     * once a second.
     */
    public void recount(List<TrackedRequest> open, boolean areFew, long now) {
        if (taken.get() > 0 && (areFew || now >= nextCount)) {
            nextCount = now + COUNT_EVERY_NANOS;
            long held = 0;
            for (TrackedRequest request : open) {
                held += request.originBytes();
            }
            taken.set(held);
        }
    }
}
