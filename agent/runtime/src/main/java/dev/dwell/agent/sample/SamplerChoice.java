package dev.dwell.agent.sample;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.DirectMemory;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.jvm.Metaspace;
import dev.dwell.protocol.v1.AgentNote;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides which sampler records which type, and starts them. JFR ends the JVM when it cannot write, so it runs only for a
 * setting that asks for it, and never as a fallback.
 */
final class SamplerChoice {
    private static final String PAUSED = "sampling-paused";
    private static final Set<String> ONLY_JFR = Set.of(Types.EXCEPTION, Types.HEAP, Types.HEAP_PATHS);

    final AsyncSampler async;

    private final AsyncLibrary library;
    private final Internals internals;
    private final Health health;
    private final ScratchFolders folders;
    private final long cpuIntervalNanos;
    private final long uploadIntervalNanos;
    private final boolean sigprofTaken = CpuEngine.isSigprofTaken();

    /** What is wrong with the present choice; every batch carries it. */
    private final Map<String, AgentNote> notes = new LinkedHashMap<>();

    private final Set<String> refused = new HashSet<>();
    private final Set<String> recording = new TreeSet<>();
    private List<String> takingTurns = List.of();
    private int turn;
    private CpuEngine engine;
    private @Nullable JfrSampler jfr;
    private @Nullable String asyncProblem;
    private @Nullable String jfrProblem;

    SamplerChoice(Settings settings, AsyncLibrary library, LateStacks lateStacks, Internals internals, Health health) {
        this.library = library;
        this.internals = internals;
        this.health = health;
        this.folders = new ScratchFolders(settings);
        this.cpuIntervalNanos = settings.number(Setting.CPU_INTERVAL);
        this.uploadIntervalNanos = settings.number(Setting.UPLOAD_INTERVAL);
        this.async = new AsyncSampler(folders, new CpuRate(settings), lateStacks);
        this.engine = choose(settings.text(Setting.CPU_ENGINE));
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
        return engine;
    }

    @Nullable
    JfrSampler jfr() {
        return jfr;
    }

    /** From the next start on, CPU is sampled by async-profiler on a signal that nothing else uses. */
    void abandonEngine() {
        engine = CpuEngine.ASYNC_SPARE_SIGNAL;
    }

    /** Whether JFR runs, and must be stopped at once because its disk is filling. */
    boolean isJfrShortOfRoom() {
        if (jfr != null && jfrProblem == null) {
            jfrProblem = JfrRepository.shortage();
        }
        return jfr != null && jfrProblem != null;
    }

    /** Lets async-profiler name the methods of more classes, or notes that it may not. */
    void renewMethodIds() {
        if (library.renewMethodIds()) {
            note(
                    "unnamed-methods",
                    "",
                    "Too many classes: the memory for naming their methods ran out. In later classes a frame may have no"
                            + " name, and a stack may end early");
        }
    }

    /** Where it may not, JFR is given up at the next {@link #arrange}. */
    boolean mayBeginJfrChunk() {
        String shortage = JfrRepository.fileShortage();
        jfrProblem = jfrProblem == null ? shortage : jfrProblem;
        return shortage == null;
    }

    /** async-profiler must be stopped. */
    void arrange(Set<String> wanted) {
        Set<String> forAsync = new TreeSet<>();
        Set<String> forJfr = new TreeSet<>();
        for (String type : wanted) {
            if (!refused.contains(type)) {
                (needsJfr(type) ? forJfr : forAsync).add(type);
            }
        }
        recording.clear();
        // JFR first: its CPU-time sampler does not start if another handler has SIGPROF.
        if (!startJfr(forJfr) || !startAsync(forAsync)) {
            arrange(wanted);
        }
    }

    private boolean needsJfr(String type) {
        if (type.equals(Types.ALLOC) || type.equals(Types.LOCK)) {
            return !engine.isAsync() && !loadAsync();
        }
        return ONLY_JFR.contains(type) || (type.equals(Types.CPU) && !engine.isAsync());
    }

    /** False if it failed, after changing what the next start will try. */
    private boolean startJfr(Set<String> types) {
        // In this order: if JFR's shutdown hook is what stopped the recording, the exit has begun.
        boolean stopped = jfr != null && jfr.isStopped();
        if (Daemons.isJvmExiting()) {
            recording.addAll(jfr == null ? Set.of() : types);
            return true;
        }
        if (jfr != null && jfr.hasLostChunk()) {
            jfrProblem = JfrSampler.LOST_CHUNK;
        }
        try {
            if (jfr != null && (stopped || jfrProblem != null || (types.isEmpty() && jfr.isSafeToClose()))) {
                jfr.close();
                jfr = null;
            }
            if (jfr == null && !types.isEmpty()) {
                jfrProblem = jfrProblem == null ? obstacleToJfr() : jfrProblem;
                if (jfrProblem != null) {
                    throw new IllegalStateException(jfrProblem);
                }
                jfr = new JfrSampler(internals, cpuIntervalNanos, uploadIntervalNanos);
            }
            if (jfr != null) {
                jfr.record(types, engine == CpuEngine.JFR ? JfrSampler.EXECUTION : JfrSampler.CPU_TIME);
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
        } catch (OutOfMemoryError e) {
            throw e; // A full heap passes, and is no reason to give JFR up.
        } catch (RuntimeException | Error e) {
            if (Daemons.isJvmExiting()) {
                return true;
            }
            types.stream().filter(ONLY_JFR::contains).forEach(type -> refuse(type, String.valueOf(e.getMessage())));
            if (!engine.isAsync() && !ONLY_JFR.containsAll(types)) {
                abandonEngine();
                note("no-jfr", "", "Using async-profiler instead of JFR: " + e.getMessage());
            }
            return types.isEmpty();
        }
    }

    /** Why JFR must not start; null if it may. */
    private static @Nullable String obstacleToJfr() {
        if (ModuleLayer.boot().findModule("jdk.jfr").isEmpty()) {
            return "this JVM lacks the module jdk.jfr";
        }
        if (!DirectMemory.hasRoomForChannels()) {
            return "JFR needs direct memory, and this JVM has used nearly all of it";
        }
        String shortage = JfrRepository.shortage();
        shortage = shortage == null ? JfrRepository.fileShortage() : shortage;
        return shortage == null ? Metaspace.shortage(Metaspace.JFR_MEGABYTES) : shortage;
    }

    private boolean startAsync(Set<String> types) {
        if (!types.isEmpty() && !loadAsync()) {
            refused.addAll(types);
            types.forEach(type -> notes.put(
                    "event-refused" + type,
                    Health.note("event-refused", type, Types.cannotRecord(type, "it needs async-profiler"))));
            return false;
        }
        takingTurns = types.stream()
                .filter(type -> type.equals(Types.CPU) || PerfEvents.isKnown(type))
                .collect(Collectors.toList());
        String inSlot = takingTurns.isEmpty() ? "" : takingTurns.get(turn++ % takingTurns.size());
        Set<String> now = new TreeSet<>(types);
        now.removeIf(type -> takingTurns.contains(type) && !type.equals(inSlot));
        try {
            if (!types.isEmpty()) {
                async.start(now, sigprofTaken || engine != CpuEngine.ASYNC);
            }
            recording.addAll(types);
            notes.remove(PAUSED);
            return true;
        } catch (IOException | IllegalStateException | IllegalArgumentException e) {
            boolean refusal = !(e instanceof IOException);
            if (refusal && PerfEvents.isKnown(inSlot)) {
                refuse(inSlot, "the kernel refused it; in a container, allow perf_event_open and add CAP_PERFMON");
                return false;
            }
            if (refusal && async.lastBreak() == 0) {
                giveUpAsync("it did not start: " + e.getMessage());
                return false;
            }
            // A lack of disk, files or threads passes, so the next interval tries again.
            takingTurns = List.of();
            note(PAUSED, "", "Nothing is sampled for now: " + e.getMessage());
            return true;
        }
    }

    private boolean loadAsync() {
        try {
            if (asyncProblem == null) {
                library.load(folders);
            }
        } catch (IOException e) {
            giveUpAsync(String.valueOf(e.getMessage()));
        }
        return asyncProblem == null;
    }

    private void giveUpAsync(String reason) {
        asyncProblem = reason;
        note(
                "no-async-profiler",
                "",
                "Cannot use async-profiler: " + reason
                        + (engine.isAsync() ? ". Or set dwell.cpu.engine=jfr to sample with JFR" : ""));
    }

    private CpuEngine choose(String setting) {
        if (setting.equals("jfr")) {
            return CpuEngine.JFR;
        }
        if (setting.equals("jfr-cpu-time") && !CpuEngine.hasCpuTimeSampler()) {
            health.log()
                    .say("Ignoring a wrong setting: dwell.cpu.engine=jfr-cpu-time needs JDK 25 on Linux; using async");
        }
        return setting.equals("jfr-cpu-time") && CpuEngine.hasCpuTimeSampler()
                ? CpuEngine.JFR_CPU_TIME
                : CpuEngine.ASYNC;
    }

    void refuse(String type, String reason) {
        refused.add(type);
        note("event-refused", type, Types.cannotRecord(type, reason));
    }

    private void note(String code, String type, String message) {
        notes.put(code + type, Health.note(code, type, message));
        health.log().sayOnce(code + type, message);
    }
}
