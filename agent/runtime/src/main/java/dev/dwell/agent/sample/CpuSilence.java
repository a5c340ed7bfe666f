package dev.dwell.agent.sample;

import java.util.List;

/** Notices CPU time that no sample covers. Another recording's settings, or another SIGPROF handler, stop a sampler without a word. */
final class CpuSilence {
    /** CPU that so many samples should have covered, with none, means that the sampler is dead. */
    private static final int SILENT_INTERVALS = 50;

    private long unexplainedNanos;
    private long lastRunStart;

    /**
     * @param visibleNanos the CPU time that the engine could have seen, in a batch of {@code elapsedNanos}
     * @param firstSamplesNanos what all threads together can use before their first samples in a run of async-profiler
     */
    void add(CpuEngine used, List<Recorded> recordings, long visibleNanos, long elapsedNanos, long firstSamplesNanos) {
        long owedNanos = visibleNanos;
        for (Recorded recorded : recordings) {
            if (used.isAsync() && recorded.runStart > lastRunStart) {
                lastRunStart = recorded.runStart;
                owedNanos -= firstSamplesNanos;
            }
        }
        boolean hadTurn =
                !used.isAsync() || recordings.stream().anyMatch(recorded -> recorded.types.contains(Types.CPU));
        boolean silent = hadTurn && recordings.stream().allMatch(recorded -> recorded.samples(Types.CPU) == 0);
        // A long collection may have come between two runs, when nothing could be sampled.
        double running = used.isAsync() ? Math.min(1, Recorded.nanosOf(recordings) / elapsedNanos) : 1;
        unexplainedNanos = silent ? unexplainedNanos + Math.max(0, Math.round(owedNanos * running)) : 0;
    }

    /** For when another engine has taken over. */
    void restart() {
        unexplainedNanos = 0;
    }

    boolean isTooLong(long sampleIntervalNanos) {
        return unexplainedNanos >= SILENT_INTERVALS * sampleIntervalNanos;
    }
}
