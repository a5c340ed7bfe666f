package dev.dwell.agent.memory;

import com.sun.management.ThreadMXBean;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.protocol.v1.ResourceUsage;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** How much the JVM has allocated on its heap, and how much of that was not on the agent's threads. */
final class AllocatedBytes {
    private Map<Long, Long> ownByThread = new HashMap<>();
    private long total;

    AllocatedBytes() {
        addTo(ResourceUsage.newBuilder());
    }

    /** Older updates of the JDK know only the threads that are alive, so there it can fall. */
    static long total() {
        if (ModuleLayer.boot().findModule("jdk.management").isEmpty()
                || !(ManagementFactory.getThreadMXBean() instanceof ThreadMXBean)) {
            return 0;
        }
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long exact = exactTotal();
        return exact > 0
                ? exact
                : Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                        .filter(bytes -> bytes > 0)
                        .sum();
    }

    /** 0 where the JDK does not keep it. */
    private static long exactTotal() {
        try {
            return (Long) ThreadMXBean.class
                    .getMethod("getTotalThreadAllocatedBytes")
                    .invoke(ManagementFactory.getThreadMXBean());
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            return 0;
        }
    }

    /** Adds what was allocated since the last call. */
    void addTo(ResourceUsage.Builder usage) {
        long before = total;
        total = total();
        if (total > 0 && total >= before) {
            usage.putAmounts("heap.allocated.bytes", (double) (total - before));
            if (exactTotal() > 0) {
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
