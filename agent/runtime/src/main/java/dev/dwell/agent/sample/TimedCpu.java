package dev.dwell.agent.sample;

import dev.dwell.agent.health.Health;
import dev.dwell.agent.request.Ticker;
import dev.dwell.protocol.v1.AgentStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds a CPU timer's samples against the threads' clocks: it weighs them, and gives up a timer that misses work. */
final class TimedCpu {
    private final AsyncSampler async;
    private final CpuWeights weights = new CpuWeights();
    private final TimerMisses misses = new TimerMisses();

    // As they were when the interval ended. There are no clocks unless a timer was wanted for all of it.
    private Map<Long, Long> clocks = Map.of();
    private long intervalNanos;
    private long end;

    private long start;

    TimedCpu(AsyncSampler async) {
        this.async = async;
    }

    /** For when the samplers have started. */
    void start() {
        clocks = async.prefersTimer() ? ProcessCpu.ofJavaThreads() : Map.of();
        weights.restart(clocks);
        misses.restart(clocks);
        start = Ticker.now();
    }

    /** To be called just before the samplers are cut. */
    void endInterval(boolean tookTurns) {
        clocks = async.prefersTimer() && !tookTurns ? ProcessCpu.ofJavaThreads() : Map.of();
        intervalNanos = async.cpuIntervalNanos();
        end = Ticker.now();
    }

    /** Returns whether the sampler should be started again, with perf events. */
    boolean weigh(List<Recorded> recordings, AgentStatus.Builder status) {
        if (clocks.isEmpty()) {
            start();
            return false;
        }
        Map<Long, Integer> counts = new HashMap<>();
        for (Recorded recorded : recordings) {
            recorded.cpuSamplesByThread.forEach((thread, count) -> counts.merge(thread, count, Integer::sum));
        }
        Map<Long, Long> nanos = weights.settle(clocks, counts, intervalNanos);
        recordings.forEach(recorded -> recorded.cpuSampleNanos = nanos);
        boolean missed = misses.add(clocks, counts, intervalNanos, end - start);
        if (async.lastBreak() >= end) {
            misses.restart(clocks);
        }
        start = end;
        if (missed) {
            status.addNotes(Health.note(
                    "cpu-timer-missed",
                    Types.CPU,
                    "The CPU timer missed some work, as it can with short tasks at a fixed rate. After that, the agent"
                            + " used perf events if they were allowed."));
        }
        return missed && async.giveUpTimer();
    }
}
