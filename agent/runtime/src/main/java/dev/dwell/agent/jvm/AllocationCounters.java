package dev.dwell.agent.jvm;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;

/** The JVM's own count of the bytes that threads have allocated on its heap. */
public final class AllocationCounters {
    private AllocationCounters() {}

    /** Of each platform thread that is alive, by its id; empty if the JVM does not count. */
    public static Map<Long, Long> byThread() {
        return byThread(ManagementFactory.getThreadMXBean().getAllThreadIds());
    }

    /** Likewise, of these threads only. */
    public static Map<Long, Long> byThread(long[] ids) {
        Map<Long, Long> counts = new HashMap<>();
        if (exist()) {
            long[] bytes = ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getThreadAllocatedBytes(ids);
            for (int i = 0; i < ids.length; i++) {
                if (bytes[i] >= 0) {
                    counts.put(ids[i], bytes[i]);
                }
            }
        }
        return counts;
    }

    /** Older updates of the JDK know only the threads that are alive, so there it can fall. */
    public static long total() {
        long exact = exactTotal();
        return exact > 0
                ? exact
                : byThread().values().stream().mapToLong(Long::longValue).sum();
    }

    /** With the threads that have ended; 0 or less where the JDK does not keep it. */
    public static long exactTotal() {
        try {
            return exist()
                    ? (Long) ThreadMXBean.class
                            .getMethod("getTotalThreadAllocatedBytes")
                            .invoke(ManagementFactory.getThreadMXBean())
                    : 0;
        } catch (ReflectiveOperationException e) {
            return 0;
        }
    }

    private static boolean exist() {
        return ModuleLayer.boot().findModule("jdk.management").isPresent()
                && ManagementFactory.getThreadMXBean() instanceof ThreadMXBean;
    }
}
