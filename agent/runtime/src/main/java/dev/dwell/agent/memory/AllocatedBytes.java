package dev.dwell.agent.memory;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** How much the JVM has allocated on its heap. */
final class AllocatedBytes {
    private AllocatedBytes() {}

    /** Older updates of the JDK know only the threads that are alive, so there it can fall. */
    static long total() {
        if (!(ManagementFactory.getThreadMXBean() instanceof ThreadMXBean)) {
            return 0;
        }
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try {
            return (Long)
                    ThreadMXBean.class.getMethod("getTotalThreadAllocatedBytes").invoke(threads);
        } catch (ReflectiveOperationException e) {
            return Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                    .filter(bytes -> bytes > 0)
                    .sum();
        }
    }
}
