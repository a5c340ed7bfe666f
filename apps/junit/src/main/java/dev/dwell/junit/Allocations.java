package dev.dwell.junit;

import com.sun.management.ThreadMXBean;
import dev.dwell.core.Units;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.function.Executable;

/** Measures a block by its thread's own counter of allocated bytes, which is exact. Other threads' work is not counted. */
public final class Allocations {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Allocations() {}

    /** The bytes that the block allocates. What it throws is passed on. */
    public static long bytesAllocatedBy(Executable block) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        if (before < 0) {
            throw new IllegalStateException(
                    "the JVM does not count this thread's allocation; it never does for a virtual thread");
        }
        try {
            block.execute();
        } catch (Throwable e) {
            Allocations.<RuntimeException>rethrow(e);
        }
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    /**
     * Fails if the block allocates more than a size such as {@code "2MB"}. Only then is the block run again, for up to a second, so that
     * the failure can name the lines that allocate.
     */
    public static void assertAllocatesAtMost(String size, Executable block) {
        check(size, block, block);
    }

    static void check(String size, Executable block, Executable again) {
        long limit = Units.parseSize(size);
        long bytes = bytesAllocatedBy(block);
        if (bytes > limit) {
            throw new AssertionError("Allocated " + Units.size((double) bytes) + " (" + Units.count(bytes, "byte")
                    + "), over the limit of " + size + ".\n" + AllocatingLines.of(again, limit));
        }
    }

    @SuppressWarnings("unchecked") // So that JUnit sees a test's own exception.
    private static <T extends Throwable> void rethrow(Throwable e) throws T {
        throw (T) e;
    }
}
