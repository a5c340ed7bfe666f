package dev.dwell.agent.slow;

import dev.dwell.agent.jvm.HeapBudgets;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that all watches' snapshots may take. */
final class SnapshotBudget {
    private final long bytes;
    private final HeapBudgets budgets;
    private final AtomicLong held = new AtomicLong();

    SnapshotBudget(long bytes, HeapBudgets budgets) {
        this.bytes = bytes;
        this.budgets = budgets;
        budgets.add(held::get);
    }

    /** False if so much is not free. */
    boolean take(long wanted) {
        boolean fits = held.get() + wanted <= budgets.scale(bytes);
        if (fits) {
            held.addAndGet(wanted);
        }
        return fits;
    }

    void giveBack(long taken) {
        held.addAndGet(-taken);
    }

    /**
     * Frees what any other watch took. A full heap can break a batch off while it holds them all, and they then give nothing
     * back. A snapshot that is added meanwhile may go uncounted until the next time.
     */
    void keepOnly(Collection<Watch> alive) {
        held.set(alive.stream().mapToLong(Watch::heldBytes).sum());
    }
}
