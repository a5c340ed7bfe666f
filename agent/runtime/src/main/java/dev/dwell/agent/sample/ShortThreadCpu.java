package dev.dwell.agent.sample;

import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.protocol.v1.AgentStatus;
import java.util.List;

/** Says when CPU time may have gone with threads that ended. Each thread's first sample comes after a whole interval of its CPU time. */
final class ShortThreadCpu {
    private static final int MANY_THREADS = 10;
    private static final double NOTED_SHARE = 0.1;

    private long endedBefore = Daemons.endedThreadCount();

    /** To be called at each cut, once the samples are weighed. */
    void note(List<Recorded> recordings, long processNanos, long intervalNanos, AgentStatus.Builder status) {
        long ended = Daemons.endedThreadCount() - endedBefore;
        endedBefore += ended;
        long missing = processNanos;
        for (Recorded recorded : recordings) {
            for (var samples : recorded.cpuSamplesByThread.entrySet()) {
                missing -= samples.getValue() * recorded.cpuSampleNanos.getOrDefault(samples.getKey(), intervalNanos);
            }
        }
        // On average a thread that ends leaves half an interval unsampled, or less.
        long explained = Math.min(missing, ended * intervalNanos / 2);
        if (ended >= MANY_THREADS
                && explained >= MANY_THREADS * intervalNanos
                && explained >= NOTED_SHARE * processNanos) {
            status.addNotes(Health.note(
                    "short-lived-threads",
                    Types.CPU,
                    "Many threads ended, and one that uses less CPU time than the sampling interval gets no sample."
                            + " A shorter dwell.cpu.interval shows more of them."));
        }
    }
}
