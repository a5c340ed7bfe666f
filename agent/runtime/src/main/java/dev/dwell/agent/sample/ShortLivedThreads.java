package dev.dwell.agent.sample;

import dev.dwell.agent.health.Health;
import dev.dwell.protocol.v1.AgentStatus;
import java.util.List;

/** Says when the threads that ended in one interval may have escaped the samplers. */
final class ShortLivedThreads {
    private static final String CODE = "short-lived-threads";
    private static final int MANY_THREADS = 10;
    private static final int MANY_CPU_INTERVALS = 10;
    private static final double NOTED_SHARE = 0.1;

    private long endedInAll;
    private long ended;

    ShortLivedThreads(long endedInAll) {
        this.endedInAll = endedInAll;
    }

    void endInterval(long endedByNow) {
        ended = endedByNow - endedInAll;
        endedInAll = endedByNow;
    }

    /** Takes the share of the bytes that threads with few samples allocated. */
    void noteAlloc(double share, AgentStatus.Builder status) {
        if (ended >= MANY_THREADS && share >= NOTED_SHARE) {
            status.addNotes(Health.note(
                    CODE,
                    Types.ALLOC,
                    "Short-lived threads did a tenth or more of the allocating. The JVM samples those at the same few"
                            + " points, so some of their stacks may be missing and others too heavy."));
        }
    }

    /** Takes weighed samples. A thread's first comes after a whole interval of its CPU time. */
    void noteCpu(List<Recorded> recordings, long processNanos, long intervalNanos, AgentStatus.Builder status) {
        long missing = processNanos;
        for (Recorded recorded : recordings) {
            for (var samples : recorded.cpuSamplesByThread.entrySet()) {
                missing -= samples.getValue() * recorded.cpuSampleNanos.getOrDefault(samples.getKey(), intervalNanos);
            }
        }
        // On average a thread that ends leaves half an interval unsampled, or less.
        long explained = Math.min(missing, ended * intervalNanos / 2);
        if (explained >= MANY_CPU_INTERVALS * intervalNanos && explained >= NOTED_SHARE * processNanos) {
            status.addNotes(Health.note(
                    CODE,
                    Types.CPU,
                    "Many threads ended, and one that uses less CPU time than the sampling interval gets no sample."
                            + " A shorter dwell.cpu.interval shows more of them."));
        }
    }
}
