package dev.dwell.agent.slow;

import java.util.Collection;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that all watches' snapshots may take. */
final class SnapshotBudget {
    private final long bytes;
    private final AtomicLong freeBytes;

    SnapshotBudget(long bytes) {
        this.bytes = bytes;
        this.freeBytes = new AtomicLong(bytes);
    }

    /** False if so much is not free. */
    boolean take(long wanted) {
        boolean fits = freeBytes.get() >= wanted;
        if (fits) {
            freeBytes.addAndGet(-wanted);
        }
        return fits;
    }

    void giveBack(long taken) {
        freeBytes.addAndGet(taken);
    }

    /**
     * Frees what any other watch took. A full heap can break a batch off while it holds them all, and they then give nothing
     * back. A snapshot that is added meanwhile may go uncounted until the next time.
     */
    void keepOnly(Collection<Watch> alive) {
        freeBytes.set(bytes - alive.stream().mapToLong(Watch::heldBytes).sum());
    }
}
