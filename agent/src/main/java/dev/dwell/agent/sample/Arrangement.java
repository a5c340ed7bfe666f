package dev.dwell.agent.sample;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.protocol.v1.AgentNote;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides which sampler records which type, starts them, and falls back when one cannot be had. */
final class Arrangement {
    final AsyncSampler async;

    private final AsyncLibrary library;
    private final Internals internals;
    private final Health health;
    private final Path folder;
    private final long cpuIntervalNanos;
    private final long uploadIntervalNanos;
    private final boolean sigprofTaken = CpuEngine.isSigprofTaken();

    /** What is wrong with the present arrangement; every batch carries it. */
    private final Map<String, AgentNote> notes = new LinkedHashMap<>();

    private final Set<String> refused = new HashSet<>();
    private final Set<String> recording = new TreeSet<>();
    private List<String> takingTurns = List.of();
    private int turn;
    private CpuEngine engine;
    private CpuEngine engineInUse;
    private @Nullable JfrSampler jfr;
    private @Nullable String asyncProblem;

    Arrangement(Settings settings, AsyncLibrary library, LateStacks lateStacks, Internals internals, Health health) {
        this.library = library;
        this.internals = internals;
        this.health = health;
        this.folder = Path.of(
                settings.has(Setting.TMP_DIR) ? settings.text(Setting.TMP_DIR) : System.getProperty("java.io.tmpdir"));
        this.cpuIntervalNanos = settings.number(Setting.CPU_INTERVAL);
        this.uploadIntervalNanos = settings.number(Setting.UPLOAD_INTERVAL);
        this.async = new AsyncSampler(folder, cpuIntervalNanos, lateStacks);
        this.engine = choose(settings.text(Setting.CPU_ENGINE));
        this.engineInUse = engine;
    }

    Set<String> types() {
        return Set.copyOf(recording);
    }

    List<AgentNote> notes() {
        return List.copyOf(notes.values());
    }

    /** async-profiler has one slot for CPU or a perf event. These share it, a run each; empty if there is no need. */
    List<String> takingTurns() {
        return takingTurns.size() > 1 ? takingTurns : List.of();
    }

    CpuEngine engine() {
        return engineInUse;
    }

    @Nullable
    JfrSampler jfr() {
        return jfr;
    }

    /** Picks the engine that the next arrangement will use in place of the present one. */
    CpuEngine abandonEngine() {
        engine = engineInUse == CpuEngine.ASYNC_SPARE_SIGNAL || !loadAsync()
                ? CpuEngine.JFR
                : CpuEngine.ASYNC_SPARE_SIGNAL;
        return engine;
    }

    /** async-profiler must be stopped. */
    void arrange(Set<String> wanted) {
        Set<String> forAsync = new TreeSet<>();
        Set<String> forJfr = new TreeSet<>();
        boolean needsAsync = wanted.stream()
                .anyMatch(type -> type.equals(Types.CPU) ? engine.isAsync() : !type.equals(Types.EXCEPTION));
        boolean hasAsync = needsAsync && loadAsync();
        engineInUse = engine.isAsync() && !hasAsync ? fallback() : engine;
        for (String type : wanted) {
            boolean perf = PerfEvents.isKnown(type);
            if (refused.contains(type)) {
                continue;
            }
            if (type.equals(Types.CPU)) {
                (engineInUse.isAsync() ? forAsync : forJfr).add(type);
            } else if (type.equals(Types.EXCEPTION) || (!hasAsync && !perf && !type.equals(Types.WALL))) {
                forJfr.add(type);
            } else if (!hasAsync) {
                refuse(type, "it needs async-profiler");
            } else {
                forAsync.add(type);
            }
        }
        recording.clear();
        // JFR first: its CPU-time sampler does not start if another handler has SIGPROF.
        if (!startJfr(forJfr) || !startAsync(forAsync)) {
            arrange(wanted);
        }
    }

    /** False if it failed, after changing what the next arrangement will try. */
    private boolean startJfr(Set<String> types) {
        // In this order: if JFR's shutdown hook is what stopped the recording, the exit has begun.
        boolean stopped = jfr != null && jfr.isStopped();
        if (Daemons.isJvmExiting()) {
            recording.addAll(jfr == null ? Set.of() : types);
            return true;
        }
        try {
            if (jfr != null && (stopped || (types.isEmpty() && jfr.isSafeToClose()))) {
                jfr.close();
                jfr = null;
            }
            if (jfr == null && !types.isEmpty()) {
                if (ModuleLayer.boot().findModule("jdk.jfr").isEmpty()) {
                    throw new IllegalStateException("this JVM lacks the module jdk.jfr");
                }
                jfr = new JfrSampler(internals, cpuIntervalNanos, uploadIntervalNanos);
            }
            if (jfr != null) {
                jfr.record(types, engineInUse == CpuEngine.JFR ? JfrSampler.EXECUTION : JfrSampler.CPU_TIME);
                for (String type : jfr.shallow ? types : Set.<String>of()) {
                    notes.put(
                            "shallow " + type,
                            Health.note(
                                    "shallow-stacks",
                                    type,
                                    "JFR was already running, so stacks are cut at 64 frames; add"
                                            + " -XX:FlightRecorderOptions:stackdepth=2048"));
                }
            }
            recording.addAll(types);
            return true;
        } catch (RuntimeException | LinkageError | InternalError e) {
            if (Daemons.isJvmExiting()) {
                return true;
            }
            for (String type : types) {
                if (type.equals(Types.CPU) && !engine.isAsync() && asyncProblem == null) {
                    engine = CpuEngine.ASYNC_SPARE_SIGNAL;
                } else {
                    refuse(type, "JFR cannot start: " + e.getMessage());
                }
            }
            return types.isEmpty();
        }
    }

    private boolean startAsync(Set<String> types) {
        takingTurns = types.stream()
                .filter(type -> type.equals(Types.CPU) || PerfEvents.isKnown(type))
                .collect(Collectors.toList());
        String inSlot = takingTurns.isEmpty() ? "" : takingTurns.get(turn++ % takingTurns.size());
        Set<String> now = new TreeSet<>(types);
        now.removeIf(type -> takingTurns.contains(type) && !type.equals(inSlot));
        try {
            if (!types.isEmpty()) {
                async.start(now, sigprofTaken || engineInUse != CpuEngine.ASYNC);
            }
            recording.addAll(types);
            return true;
        } catch (IOException e) {
            if (PerfEvents.isKnown(inSlot)) {
                refuse(inSlot, "the kernel refused it; in a container, allow perf_event_open and add CAP_PERFMON");
            } else {
                giveUpAsync("it did not start: " + e.getMessage());
            }
            return false;
        }
    }

    private boolean loadAsync() {
        try {
            if (asyncProblem == null) {
                library.load(folder);
            }
        } catch (IOException e) {
            giveUpAsync(String.valueOf(e.getMessage()));
        }
        return asyncProblem == null;
    }

    private void giveUpAsync(String reason) {
        asyncProblem = reason;
        note("no-async-profiler", "", "Using JFR instead of async-profiler: " + reason);
    }

    /** What samples CPU when async-profiler cannot. */
    private CpuEngine fallback() {
        return CpuEngine.hasCpuTimeSampler() && engine == CpuEngine.ASYNC && !sigprofTaken
                ? CpuEngine.JFR_CPU_TIME
                : CpuEngine.JFR;
    }

    private CpuEngine choose(String setting) {
        if (setting.equals("jfr")) {
            return CpuEngine.JFR;
        }
        if (setting.equals("jfr-cpu-time") && !CpuEngine.hasCpuTimeSampler()) {
            health.log()
                    .say("Ignoring a wrong setting: dwell.cpu.engine=jfr-cpu-time needs JDK 25 on Linux; using async");
        }
        return !setting.equals("async") && CpuEngine.hasCpuTimeSampler() ? CpuEngine.JFR_CPU_TIME : CpuEngine.ASYNC;
    }

    private void refuse(String type, String reason) {
        refused.add(type);
        note("event-refused", type, Types.cannotRecord(type, reason));
    }

    private void note(String code, String type, String message) {
        notes.put(code + type, Health.note(code, type, message));
        health.log().sayOnce(code + type, message);
    }
}
