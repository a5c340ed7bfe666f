package dev.dwell.agent.memory;

import dev.dwell.agent.jvm.AllocationCounters;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.protocol.v1.ResourceUsage;
import java.util.Map;

/** How much the JVM has allocated on its heap, and how much of that was not on the agent's threads. */
final class AllocatedBytes {
    private final boolean countsEndedThreads = AllocationCounters.exactTotal() > 0;
    private Map<Long, Long> ownByThread = Map.of();
    private long total;

    AllocatedBytes() {
        addTo(ResourceUsage.newBuilder());
    }

    /** Adds what was allocated since the last call. */
    void addTo(ResourceUsage.Builder usage) {
        long before = total;
        total = AllocationCounters.total();
        if (total > 0 && total >= before) {
            usage.putAmounts("heap.allocated.bytes", (double) (total - before));
            if (countsEndedThreads) {
                usage.putAmounts("heap.allocated.app.bytes", (double) Math.max(0, total - before - ownSinceLast()));
            }
        }
    }

    private long ownSinceLast() {
        Map<Long, Long> before = ownByThread;
        ownByThread = AllocationCounters.byThread(
                Daemons.own().stream().mapToLong(Thread::getId).toArray());
        return ownByThread.entrySet().stream()
                .mapToLong(own -> Math.max(0, own.getValue() - before.getOrDefault(own.getKey(), 0L)))
                .sum();
    }
}
