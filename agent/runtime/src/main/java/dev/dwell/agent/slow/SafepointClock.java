package dev.dwell.agent.slow;

import dev.dwell.agent.jvm.Internals;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How long a call stopped the world. On a busy machine most of the call's own time is spent waiting for a CPU before
 * and after the pause, so HotSpot's count of time in safepoints is the better measure where it can be read.
 */
final class SafepointClock {
    private static final long MILLI = 1_000_000;

    private final List<GarbageCollectorMXBean> collectors = GcPauses.pausingCollectors();
    private @Nullable Object runtime;
    private @Nullable Method totalTime;

    SafepointClock(Internals internals) {
        try {
            runtime = internals
                    .open("sun.management.ManagementFactoryHelper")
                    .getMethod("getHotspotRuntimeMBean")
                    .invoke(null);
            totalTime = internals.open("sun.management.HotspotRuntimeMBean").getMethod("getTotalSafepointTime");
        } catch (ReflectiveOperationException | RuntimeException e) {
            totalTime = null;
        }
    }

    /** Time in safepoints that were not collections, since some fixed moment; {@link Long#MIN_VALUE} if unknown. */
    long pausedMillis() {
        try {
            return totalTime == null
                    ? Long.MIN_VALUE
                    : (Long) totalTime.invoke(runtime) - GcPauses.millisOf(collectors);
        } catch (ReflectiveOperationException e) {
            return Long.MIN_VALUE;
        }
    }

    /** Errs on the high side: the count has whole milliseconds only. */
    long pauseSince(long millisBefore, long callNanos) {
        if (millisBefore == Long.MIN_VALUE || callNanos < MILLI) {
            return callNanos;
        }
        return Math.min(callNanos, Math.max(0, pausedMillis() - millisBefore) * MILLI + MILLI / 4);
    }
}
