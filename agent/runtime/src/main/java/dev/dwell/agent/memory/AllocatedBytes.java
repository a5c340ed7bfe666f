package dev.dwell.agent.memory;

import com.sun.management.ThreadMXBean;
import dev.dwell.agent.jvm.AllocationCounters;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.protocol.v1.ResourceUsage;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;

/** How much the JVM has allocated on its heap, and how much of that was not on the agent's threads. */
final class AllocatedBytes {
    private Map<Long, Long> ownByThread = new HashMap<>();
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
            if (AllocationCounters.exactTotal() > 0) {
                long own = ownSinceLast((ThreadMXBean) ManagementFactory.getThreadMXBean());
                usage.putAmounts("heap.allocated.app.bytes", (double) Math.max(0, total - before - own));
            }
        }
    }

    private long ownSinceLast(ThreadMXBean threads) {
        Map<Long, Long> now = new HashMap<>();
        long added = 0;
        for (Thread thread : Daemons.own()) {
            long bytes = threads.getThreadAllocatedBytes(thread.getId());
            now.put(thread.getId(), bytes);
            added += Math.max(0, bytes - ownByThread.getOrDefault(thread.getId(), 0L));
        }
        ownByThread = now;
        return added;
    }
}
