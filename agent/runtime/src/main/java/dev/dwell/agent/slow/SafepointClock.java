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

    /** JDK 11 runs all the operations that are waiting in one safepoint. */
    private final boolean mergesOperations;

    private final LongSupplier count;
    private final LongSupplier totalMillis;
    private final LongSupplier stoppingMillis;

    SafepointClock(Internals internals, int jdk) {
        HotSpot hotSpot = new HotSpot(internals);
        mergesOperations = jdk < 17;
        count = hotSpot.runtimeFigure("getSafepointCount");
        totalMillis = hotSpot.runtimeFigure("getTotalSafepointTime");
        stoppingMillis = hotSpot.runtimeFigure("getSafepointSyncTime");
    }

    Reading read() {
        return new Reading(
                count.getAsLong(), totalMillis.getAsLong(), stoppingMillis.getAsLong(), GcPauses.millisOf(collectors));
    }

    /**
     * The pause of a call that was made between two readings, erring on the high side. The totals cannot tell it from
     * an operation that it queued behind, such as a heap dump. So where there may have been one, a pause that is far too
     * long for the call is taken to be the expected one, plus the time that the threads took to stop.
     */
    long pauseBetween(Reading before, Reading after, long callNanos, long expectedNanos) {
        if (callNanos < MILLI) {
            return callNanos;
        }
        boolean counted = after.totalMillis >= 0;
        long stopped = counted ? (after.totalMillis - before.totalMillis) * MILLI : callNanos;
        long collecting = (after.gcMillis - before.gcMillis) * MILLI;
        long pause = Math.min(callNanos, Math.max(0, stopped - collecting) + MILLI / 4);
        long stopping = (after.stoppingMillis - before.stoppingMillis) * MILLI;
        boolean mayBeShared = counted && (mergesOperations || after.count - before.count > 1);
        boolean tooLong = pause - stopping > PauseBudget.BURST_NANOS + 2 * expectedNanos;
        return mayBeShared && tooLong ? expectedNanos + stopping : pause;
    }

    /** The JVM's totals at one moment. The first three are -1 with {@code -XX:-UsePerfData}. */
    static final class Reading {
        private final long count;
        private final long totalMillis;

        /** The part of the total in which threads were coming to a stop. */
        private final long stoppingMillis;

        private final long gcMillis;

        Reading(long count, long totalMillis, long stoppingMillis, long gcMillis) {
            this.count = count;
            this.totalMillis = totalMillis;
            this.stoppingMillis = stoppingMillis;
            this.gcMillis = gcMillis;
        }
    }
}
