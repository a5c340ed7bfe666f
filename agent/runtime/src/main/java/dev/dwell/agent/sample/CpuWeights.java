package dev.dwell.agent.sample;

import java.util.HashMap;
import java.util.Map;

/**
 * Shares each Java thread's CPU time, by its own clock, among its samples. A CPU timer fires only on a kernel tick, and starts
 * afresh with each run, so a count of its samples falls short for threads that work in short bursts. All maps are by thread id.
 */
final class CpuWeights {
    /** How many intervals without a sample may be put down to a thread's samples. */
    private static final int UNSAMPLED_INTERVALS = 2;

    /** The reading of each clock up to which its time has been given out. */
    private final Map<Long, Long> settled = new HashMap<>();

    /** The time on these clocks is no sample's. */
    void restart(Map<Long, Long> clocks) {
        settled.clear();
        settled.putAll(clocks);
    }

    /**
     * The CPU time that each of a thread's samples since the last call stands for. A thread that has ended has no clock, and is
     * left out. One with no sample keeps its time for the next that it gets.
     */
    Map<Long, Long> settle(Map<Long, Long> clocks, Map<Long, Integer> sampleCounts, long intervalNanos) {
        settled.keySet().retainAll(clocks.keySet());
        Map<Long, Long> weights = new HashMap<>();
        sampleCounts.forEach((thread, samples) -> {
            Long now = clocks.get(thread);
            if (now != null) {
                Long before = settled.put(thread, now);
                // At 100 ticks a second, a timer misses up to 37% of its intervals. But the clock of a thread that is
                // new to Java may have run long before, as that of DestroyJavaVM has for main.
                long most = ((before == null ? 1L : 2L) * samples + UNSAMPLED_INTERVALS) * intervalNanos;
                weights.put(thread, Math.max(1, Math.min(most, now - (before == null ? 0 : before)) / samples));
            }
        });
        return weights;
    }
}
