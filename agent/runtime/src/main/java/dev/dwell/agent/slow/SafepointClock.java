package dev.dwell.agent.slow;

import dev.dwell.agent.jvm.HotSpot;
import dev.dwell.agent.jvm.Internals;
import java.lang.management.GarbageCollectorMXBean;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * How long a call stopped the world. On a busy machine most of the call's own time is spent waiting for a CPU before
 * and after the pause, so HotSpot's count of time in safepoints is the better measure where it can be read.
 */
final class SafepointClock {
    private static final long MILLI = 1_000_000;

    private final List<GarbageCollectorMXBean> collectors = GcPauses.pausingCollectors();
    private final LongSupplier totalMillis;

    SafepointClock(Internals internals) {
        totalMillis = new HotSpot(internals).runtimeFigure("getTotalSafepointTime");
    }

    /** Time in safepoints that were not collections, since some fixed moment; {@link Long#MIN_VALUE} if unknown. */
    long pausedMillis() {
        long total = totalMillis.getAsLong();
        return total < 0 ? Long.MIN_VALUE : total - GcPauses.millisOf(collectors);
    }

    /** Errs on the high side: the count has whole milliseconds only. */
    long pauseSince(long millisBefore, long callNanos) {
        if (millisBefore == Long.MIN_VALUE || callNanos < MILLI) {
            return callNanos;
        }
        return Math.min(callNanos, Math.max(0, pausedMillis() - millisBefore) * MILLI + MILLI / 4);
    }
}
