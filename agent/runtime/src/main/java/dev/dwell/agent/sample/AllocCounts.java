package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.AllocationCounters;
import java.util.Map;
import java.util.Set;

/** The JVM's allocation counters at one moment. */
final class AllocCounts {
    static final AllocCounts UNKNOWN = new AllocCounts(0, Map.of());

    final Map<Long, Long> byThread;

    /** With the threads that have ended; 0 or less if unknown. */
    final long total;

    AllocCounts(long total, Map<Long, Long> byThread) {
        this.total = total;
        this.byThread = byThread;
    }

    /** Threads allocate on while this reads. In this order, {@link #without} errs towards the past. */
    static AllocCounts early() {
        return new AllocCounts(AllocationCounters.exactTotal(), AllocationCounters.byThread());
    }

    /** In this order, {@link #without} errs towards the future. */
    static AllocCounts late() {
        Map<Long, Long> byThread = AllocationCounters.byThread();
        return new AllocCounts(AllocationCounters.exactTotal(), byThread);
    }

    long of(Set<Long> threads) {
        long bytes = 0;
        for (Long thread : threads) {
            bytes += byThread.getOrDefault(thread, 0L);
        }
        return bytes;
    }

    long without(Set<Long> threads) {
        return total - of(threads);
    }
}
