package dev.dwell.agent.sample;

import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.request.Ticker;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;

/** Tells a batch how much CPU time the process used, and which engine's samples stand for it. */
final class CpuCoverage {
    private final SamplerChoice choice;
    private final AsyncLibrary library;
    private final long setIntervalNanos;
    private final ProcessCpu cpu = new ProcessCpu();
    private final CpuSilence silence = new CpuSilence();
    private final boolean preciseLeaves =
            ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-XX:+DebugNonSafepoints");
    private long lastEnd = Ticker.now();

    // As they were when the interval ended.
    private boolean sampled;
    private CpuEngine engine;
    private long intervalNanos;
    private long elapsedNanos = 1;
    private long processNanos = -1;
    private Map<String, Long> unsampledNanos = Map.of();

    CpuCoverage(SamplerChoice choice, AsyncLibrary library, long setIntervalNanos) {
        this.choice = choice;
        this.library = library;
        this.setIntervalNanos = setIntervalNanos;
        this.engine = choice.engine();
    }

    /** For when the samplers have started. */
    void start() {
        cpu.processSinceLast();
        startJvmThreads();
    }

    /** For when JFR takes over, whose samples leave out the JVM's own threads. */
    void startJvmThreads() {
        cpu.jvmThreadsSinceLast();
    }

    /** To be called just before the samplers are cut. */
    void endInterval(long now) {
        sampled = choice.types().contains(Types.CPU);
        engine = choice.engine();
        intervalNanos = engine.isAsync() ? choice.async.cpuIntervalNanos() : setIntervalNanos;
        unsampledNanos = sampled && !engine.isAsync() ? cpu.jvmThreadsSinceLast() : Map.of();
        processNanos = cpu.processSinceLast();
        elapsedNanos = Math.max(1, now - lastEnd);
        lastEnd = now;
    }

    /** How many CPUs the process kept busy in the last interval; very many if that is unknown. */
    double load() {
        return processNanos < 0 ? Double.MAX_VALUE : (double) processNanos / elapsedNanos;
    }

    /** The CPU time that async-profiler's samples should add up to; 0 if it did not sample all of it. */
    long asyncNanos(boolean tookTurns) {
        return sampled && engine.isAsync() && !tookTurns ? processNanos : 0;
    }

    long intervalNanos() {
        return intervalNanos;
    }

    CpuEngine engine() {
        return engine;
    }

    /** Returns whether the engine has fallen silent, and another could take over. */
    boolean addTo(Batch.Builder batch, AgentStatus.Builder status, List<Recorded> recordings) {
        if (processNanos >= 0) {
            batch.setProcessCpuNanos(processNanos);
        }
        if (!sampled) {
            return false;
        }
        batch.putAllUnsampledCpuNanos(unsampledNanos);
        status.setCpuEngine(engine.label).setCpuIntervalNanos(intervalNanos);
        if (!preciseLeaves && !library.loadedEarly()) {
            status.addNotes(Health.note(
                    "inlined-leaves",
                    Types.CPU,
                    "Inlined leaves may be misattributed, so trust callers more; start the JVM with"
                            + " -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints"));
        }
        if (engine == choice.engine()) {
            long hidden =
                    unsampledNanos.values().stream().mapToLong(Long::longValue).sum();
            silence.add(
                    engine,
                    recordings,
                    processNanos - hidden,
                    elapsedNanos,
                    Daemons.platformThreadCount() * intervalNanos);
        } else {
            silence.restart();
        }
        return silence.isTooLong(Math.max(setIntervalNanos, intervalNanos)) && engine.canBeReplaced();
    }
}
