package dev.dwell.agent.sample;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Ticker;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.AgentNote;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Payload;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Decides which sampler records which type, cuts their recordings into batches, and notices when one fails. */
public final class Samplers {
    /** CPU that so many samples should have covered, with next to none, means that the sampler is dead. */
    private static final int SILENT_INTERVALS = 50;

    private static final int MAX_PAYLOAD_BYTES = Protocol.MAX_BATCH_BYTES / 4;

    private final AsyncLibrary library;
    private final Internals internals;
    private final Health health;
    private final Path folder;
    private final long cpuIntervalNanos;
    private final long uploadIntervalNanos;
    private final AsyncSampler async;
    private final ProcessCpu cpu = new ProcessCpu();
    private final boolean sigprofTaken = CpuEngine.isSigprofTaken();
    private final boolean preciseLeaves =
            ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-XX:+DebugNonSafepoints");

    /** What is wrong with the present arrangement; every batch carries it. */
    private final Map<String, AgentNote> notes = new LinkedHashMap<>();

    private final Set<String> refused = new HashSet<>();
    private final Set<String> recording = new TreeSet<>();
    private CpuEngine engine;
    private CpuEngine engineInUse;
    private @Nullable JfrSampler jfr;
    private @Nullable String asyncProblem;
    private long unexplainedNanos;

    public Samplers(Settings settings, AsyncLibrary library, Internals internals, Health health) {
        this.library = library;
        this.internals = internals;
        this.health = health;
        this.folder = Path.of(
                settings.has(Setting.TMP_DIR) ? settings.text(Setting.TMP_DIR) : System.getProperty("java.io.tmpdir"));
        this.cpuIntervalNanos = settings.number(Setting.CPU_INTERVAL);
        this.uploadIntervalNanos = settings.number(Setting.UPLOAD_INTERVAL);
        this.async = new AsyncSampler(folder, cpuIntervalNanos);
        this.engine = choose(settings.text(Setting.CPU_ENGINE));
        this.engineInUse = engine;
    }

    public void start(Set<String> types) {
        arrange(types);
        cpu.processSinceLast();
        cpu.jvmThreadsSinceLast();
    }

    /** The types that are being recorded, and what stands in the way of the others. */
    public Set<String> types() {
        return Set.copyOf(recording);
    }

    public Collection<AgentNote> notes() {
        return List.copyOf(notes.values());
    }

    /** Called several times a second. Returns whether the interval should end early. */
    public boolean tick() {
        if (jfr != null) {
            jfr.tick();
        }
        return async.isFlooded();
    }

    /** Ends the interval and adds it to a batch. {@code next} is what to record afterwards; null to stop. */
    public void cut(
            Batch.Builder batch,
            AgentStatus.Builder status,
            RequestTracker tracker,
            @Nullable Set<String> next,
            boolean exiting) {
        boolean hadCpu = recording.contains(Types.CPU);
        CpuEngine used = engineInUse;
        status.addAllNotes(notes.values());
        long until = Ticker.now();
        List<Recorded> recordings = new ArrayList<>();
        JfrSampler flight = jfr;
        if (flight != null) {
            attempt("JFR", status, () -> flight.read(flight.rotate(exiting))).ifPresent(recordings::add);
        }
        // Last, and read before it starts again: the gap is a few milliseconds, and the new rates need the counts.
        attempt("async-profiler", status, () -> {
                    AsyncSampler.Run run = async.stop();
                    return run == null ? null : async.read(run);
                })
                .ifPresent(recordings::add);
        long processNanos = cpu.processSinceLast();
        Map<String, Long> unsampled = hadCpu && !used.isAsync() ? cpu.jvmThreadsSinceLast() : Map.of();
        if (processNanos >= 0) {
            batch.setProcessCpuNanos(processNanos);
        }
        if (hadCpu) {
            batch.putAllUnsampledCpuNanos(unsampled);
            status.setCpuEngine(used.label).setCpuIntervalNanos(cpuIntervalNanos);
            long visible = processNanos
                    - unsampled.values().stream().mapToLong(Long::longValue).sum();
            checkForSilence(visible, recordings, status);
            noteInlining(status);
        }
        if (next != null) {
            arrange(next);
            if (!engineInUse.isAsync() && (used.isAsync() || !hadCpu)) {
                cpu.jvmThreadsSinceLast();
            }
        } else if (flight != null && !exiting) {
            flight.close();
        }
        addPayloads(recordings, new ScopeJoin(tracker.drainTasks(until), recordings), batch, status);
    }

    private void addPayloads(
            List<Recorded> recordings, ScopeJoin join, Batch.Builder batch, AgentStatus.Builder status) {
        for (Recorded recorded : recordings) {
            attempt("a payload", status, () -> {
                        Payload.Builder payload = recorded.toPayload();
                        if (payload.getData().size() > MAX_PAYLOAD_BYTES) {
                            throw new IOException("it is over " + (MAX_PAYLOAD_BYTES >> 20) + " MB");
                        }
                        join.addScopes(recorded, payload);
                        return payload;
                    })
                    .ifPresent(batch::addPayloads);
            for (String type : recorded.types) {
                if (join.hasVirtualThreads() && !recorded.seesVirtualThreads) {
                    status.addNotes(Health.note(
                            "virtual-threads-unattributed",
                            type,
                            "async-profiler names a virtual thread's carrier, so " + type
                                    + " samples on virtual threads are tied to no request"));
                }
                if (recorded.weightScales.containsKey(type)) {
                    status.addNotes(Health.note(
                            "throttled",
                            type,
                            "Only some exceptions were recorded; counts are scaled to the JVM's total"));
                }
            }
        }
    }

    private void arrange(Set<String> wanted) {
        Set<String> forAsync = new TreeSet<>();
        Set<String> forJfr = new TreeSet<>();
        boolean needsAsync = wanted.stream()
                .anyMatch(type -> type.equals(Types.CPU) ? engine.isAsync() : !type.equals(Types.EXCEPTION));
        boolean hasAsync = needsAsync && loadAsync();
        String perfEvent = wanted.stream()
                .filter(type -> PerfEvents.isKnown(type) && !refused.contains(type))
                .findFirst()
                .orElse(null);
        engineInUse = engine.isAsync() && (!hasAsync || perfEvent != null) ? fallback() : engine;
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
            } else if (perf && !type.equals(perfEvent)) {
                note(
                        "event-refused",
                        type,
                        Types.cannotRecord(type, "one perf event at a time, and that is " + perfEvent));
            } else {
                forAsync.add(type);
            }
        }
        recording.clear();
        // JFR first: its CPU-time sampler does not start if another handler has SIGPROF.
        if (!startJfr(forJfr) || !startAsync(forAsync, perfEvent)) {
            arrange(wanted);
        }
    }

    /** False if it failed, after changing what the next arrangement will try. */
    private boolean startJfr(Set<String> types) {
        try {
            if (jfr != null && jfr.isStopped()) {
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

    private boolean startAsync(Set<String> types, @Nullable String perfEvent) {
        try {
            if (!types.isEmpty()) {
                async.start(types, sigprofTaken || engineInUse != CpuEngine.ASYNC);
            }
            recording.addAll(types);
            return true;
        } catch (IOException e) {
            if (perfEvent != null) {
                refuse(perfEvent, "the kernel refused it; in a container, allow perf_event_open and add CAP_PERFMON");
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

    /** Another recording's settings, or another SIGPROF handler, stop a sampler without a word. */
    private void checkForSilence(long visibleNanos, List<Recorded> recordings, AgentStatus.Builder status) {
        boolean silent = recordings.stream().allMatch(recorded -> recorded.samples(Types.CPU) == 0);
        unexplainedNanos = silent ? unexplainedNanos + Math.max(0, visibleNanos) : 0;
        if (unexplainedNanos < SILENT_INTERVALS * cpuIntervalNanos || engineInUse == CpuEngine.JFR) {
            return;
        }
        unexplainedNanos = 0;
        boolean spareSignalFailed = engineInUse == CpuEngine.ASYNC_SPARE_SIGNAL || !loadAsync();
        engine = spareSignalFailed ? CpuEngine.JFR : CpuEngine.ASYNC_SPARE_SIGNAL;
        String message = "CPU was used but no samples came: " + engineInUse.label + " was stopped by another recording"
                + " or SIGPROF handler; switching to " + engine.label + (engine.isAsync() ? " on a spare signal" : "");
        health.log().say(message);
        status.addNotes(Health.note("engine-switched", Types.CPU, message));
    }

    private void noteInlining(AgentStatus.Builder status) {
        if (!preciseLeaves && !library.loadedEarly()) {
            status.addNotes(Health.note(
                    "inlined-leaves",
                    Types.CPU,
                    "Inlined leaves may be misattributed, so trust callers more; start the JVM with"
                            + " -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints"));
        }
    }

    private void refuse(String type, String reason) {
        refused.add(type);
        note("event-refused", type, Types.cannotRecord(type, reason));
    }

    private void note(String code, String type, String message) {
        notes.put(code + type, Health.note(code, type, message));
        health.log().sayOnce(code + type, message);
    }

    private <T> Optional<T> attempt(String part, AgentStatus.Builder status, Callable<@Nullable T> step) {
        try {
            return Optional.ofNullable(step.call());
        } catch (Exception e) {
            health.failed(part, e);
            status.addNotes(Health.note("interval-lost", "", "An interval of samples was lost: " + part + ": " + e));
            return Optional.empty();
        }
    }
}
