package dev.dwell.agent.sample;

import java.util.HashMap;
import java.util.Map;

/**
 * Notices CPU time that a timer cannot sample. It fires only in a thread that is running at a kernel tick, and short work at a
 * fixed rate may fall between two ticks every time. All maps are by thread id.
 */
final class TimerMisses {
    /** The longest that a kernel's tick may be. */
    static final long TICK_NANOS = 10_000_000;

    /** A thread may be this many intervals behind or ahead by chance. */
    private static final int CHANCE_INTERVALS = 2;

    // What is missed matters from all of these on: an amount, a share of the threads' CPU time, and a share of one CPU.
    private static final long LEAST_NANOS = 100_000_000;
    private static final double LEAST_SHARE = 0.02;
    private static final double LEAST_CPUS = 0.01;

    private final Map<Long, Long> behind = new HashMap<>();
    private Map<Long, Long> last = Map.of();
    private double missedNanos;

    /** For when the timers start afresh, which loses time for another reason. */
    void restart(Map<Long, Long> clocks) {
        last = clocks;
        behind.clear();
    }

    /** Takes the samples of the {@code nanos} since the last call. Returns whether enough has been missed to matter. */
    boolean add(Map<Long, Long> clocks, Map<Long, Integer> sampleCounts, long intervalNanos, long nanos) {
        // Of work at random moments, an interval that holds no tick gives no sample. A tenth more is allowed for.
        double sampleNanos = intervalNanos * (0.1 - 1 / Math.expm1(-(double) intervalNanos / TICK_NANOS));
        long chanceNanos = CHANCE_INTERVALS * intervalNanos;
        long usedNanos = 0;
        behind.keySet().retainAll(clocks.keySet());
        for (Map.Entry<Long, Long> clock : clocks.entrySet()) {
            Long thread = clock.getKey();
            long used = clock.getValue() - last.getOrDefault(thread, clock.getValue());
            if (used > 0) {
                long sampled = Math.round(sampleCounts.getOrDefault(thread, 0) * sampleNanos);
                long lag = Math.max(-chanceNanos, behind.getOrDefault(thread, 0L) + used - sampled);
                behind.put(thread, Math.min(lag, chanceNanos));
                missedNanos += (double) Math.max(0, lag - chanceNanos);
                usedNanos += used;
            }
        }
        last = clocks;
        missedNanos = Math.max(0, missedNanos - Math.max(LEAST_SHARE * usedNanos, LEAST_CPUS * nanos));
        boolean matters = missedNanos >= LEAST_NANOS;
        missedNanos = matters ? 0 : missedNanos;
        return matters;
    }
}
