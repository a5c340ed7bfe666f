package dev.dwell.agent.sample;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.memory.GcLog;
import dev.dwell.agent.request.TaskLog;
import dev.dwell.agent.request.Ticker;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.AgentNote;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Payload;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Cuts the samplers' recordings into batches. */
public final class Samplers {
    private static final long TURN_NANOS = 900_000_000;
    private static final int MAX_TURNS_PER_BATCH = 30;
    private static final int MAX_PAYLOAD_BYTES = Protocol.MAX_BATCH_BYTES / 4;

    private final AsyncLibrary library;
    private final LateStacks lateStacks;
    private final Carriers carriers;
    private final TaskLog tasks;
    private final GcLog collections;
    private final Health health;
    private final long cpuIntervalNanos;
    private final SamplerChoice choice;
    private final ProcessCpu cpu = new ProcessCpu();
    private final CpuSilence silence = new CpuSilence();
    private final TimedCpu timedCpu;
    private final ShortLivedThreads shortLived = new ShortLivedThreads(Daemons.endedThreadCount());
    private final AllocWeights allocWeights = new AllocWeights();
    private final boolean preciseLeaves =
            ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-XX:+DebugNonSafepoints");
    private List<AsyncRun.Chunk> chunks = new ArrayList<>();
    private Set<String> wanted = Set.of();
    private long lastCut = Ticker.now();
    private double load = Double.MAX_VALUE;
    private long turnStart;
    private boolean switching;
    private boolean hasEnded;

    public Samplers(
            Settings settings,
            AsyncLibrary library,
            LateStacks lateStacks,
            Carriers carriers,
            TaskLog tasks,
            GcLog collections,
            Internals internals,
            Health health) {
        this.carriers = carriers;
        this.tasks = tasks;
        this.collections = collections;
        this.lateStacks = lateStacks;
        this.library = library;
        this.health = health;
        this.cpuIntervalNanos = settings.number(Setting.CPU_INTERVAL);
        this.choice = new SamplerChoice(settings, library, lateStacks, internals, health);
        this.timedCpu = new TimedCpu(choice.async);
    }

    public void start(Set<String> types) {
        allocWeights.beforeCut(AllocCounts.early());
        arrange(types);
        allocWeights.afterCut(AllocCounts.late());
        keepSampledTasksIfKnown();
        timedCpu.start();
        cpu.processSinceLast();
        cpu.jvmThreadsSinceLast();
    }

    /** From the next cut on. JFR keeps the interval that it started with. */
    public void setCpuInterval(Settings changed) {
        choice.async.setCpuRate(new CpuRate(changed));
    }

    /** For somebody who has just begun to look. */
    public void sampleClosely() {
        choice.async.sampleClosely();
    }

    /** Whether nobody has begun to look for a while, and no JFR needs its clock marks. */
    public boolean isSteady() {
        return choice.async.isSteady() && choice.jfr() == null;
    }

    /** How many CPUs the process kept busy in the last interval; very many if that is unknown. */
    public double load() {
        return load;
    }

    /** Whether objects can be followed without cost to what is being recorded. */
    public boolean canFollowObjects() {
        return types().contains(Types.ALLOC)
                && choice.async.lastBreak() != 0
                && !types().contains(Types.WALL)
                && choice.takingTurns().isEmpty();
    }

    /** The bytes between two samples, from the next start of the type live on. */
    public void setLiveInterval(long bytes) {
        choice.async.setLiveInterval(bytes);
    }

    /** Pauses the JVM to walk its heap, if the type heap-paths is being recorded. */
    public void findPathsAtNextCut() {
        JfrSampler jfr = choice.jfr();
        OldObjects objects = jfr == null ? null : jfr.oldObjects();
        if (objects != null) {
            objects.walkNext();
        }
    }

    /** The types that are being recorded. */
    public Set<String> types() {
        return choice.types();
    }

    /** What stands in the way of the others. */
    public Collection<AgentNote> notes() {
        return choice.notes();
    }

    /** Whether locks are recorded in runs, so that a wait across a {@link #lastBreak} is missed. */
    public boolean recordsLocksInRuns() {
        return choice.async.recordsLocks();
    }

    /** When async-profiler last started or stopped. */
    public long lastBreak() {
        return choice.async.lastBreak();
    }

    /** Called several times a second. Returns whether the interval should end early. */
    public boolean tick() {
        JfrSampler jfr = choice.jfr();
        if (jfr != null) {
            jfr.tick();
        }
        lateStacks.dropOldThreads();
        if (switching
                || choice.async.isFlooded()
                || choice.async.isOutOfStackMemory()
                || choice.async.lacksWallSamples()
                || choice.async.freesFill() > 0.25
                || carriers.isHalfFull()
                || tasks.isHalfFull()
                || chunks.size() >= MAX_TURNS_PER_BATCH) {
            return true;
        }
        if (!choice.takingTurns().isEmpty() && Ticker.now() - turnStart >= TURN_NANOS) {
            restartAsync(AgentStatus.newBuilder());
        }
        return false;
    }

    /** Whether the interval must end at once, so that JFR stops before its disk is full. */
    public boolean mustStopJfr() {
        return choice.isJfrShortOfRoom();
    }

    private void restartAsync(AgentStatus.Builder status) {
        attempt("async-profiler", status, choice.async::stop).ifPresent(chunks::add);
        arrange(wanted);
    }

    private void arrange(Set<String> types) {
        wanted = types;
        tasks.keepAll();
        choice.arrange(types);
        turnStart = Ticker.now();
    }

    /** A thread knows of its own samples unless JFR takes them, or they are wall samples of its sleep. */
    private void keepSampledTasksIfKnown() {
        if (choice.jfr() == null && !types().contains(Types.WALL)) {
            tasks.keepSampled(library::lastSampleOfThisThread);
        }
    }

    /** Ends the interval and adds it to a batch. {@code next} is what to record afterwards; null to stop.
     * {@code restart} asks for a {@link #lastBreak} here. */
    public void cut(
            Batch.Builder batch,
            AgentStatus.Builder status,
            AppCode app,
            @Nullable Set<String> next,
            boolean exiting,
            boolean restart) {
        boolean hadCpu = types().contains(Types.CPU);
        CpuEngine used = choice.engine();
        AsyncSampler async = choice.async;
        long intervalNanos = used.isAsync() ? async.cpuIntervalNanos() : cpuIntervalNanos;
        JfrSampler jfr = choice.jfr();
        status.addAllNotes(notes());
        long until = Ticker.now();
        List<Recorded> recordings = new ArrayList<>();
        List<Recorded> levels = new ArrayList<>();
        // Read first: a collection that comes after the objects are written says nothing of them.
        GcLog.State collected = collections.state();
        Map<String, Long> unsampled = hadCpu && !used.isAsync() ? cpu.jvmThreadsSinceLast() : Map.of();
        long processNanos = cpu.processSinceLast();
        long elapsedNanos = Math.max(1, until - lastCut);
        load = processNanos < 0 ? Double.MAX_VALUE : (double) processNanos / elapsedNanos;
        async.setLoad(load);
        lastCut = until;
        if (jfr != null) {
            byte[] bytes = attempt("JFR", status, () -> jfr.rotate(exiting, choice.mayBeginJfrChunk()))
                    .orElse(new byte[0]);
            attempt("JFR", status, () -> jfr.read(bytes)).ifPresent(recordings::add);
            attempt("JFR", status, () -> jfr.readOldObjects(bytes)).ifPresent(levels::add);
            LiveObjects.notePaths(jfr.oldObjects(), status);
        }
        if (async.freesFill() > 1) {
            choice.refuse(Types.NATIVE, "this program frees native memory too often for that to be followed");
            switching = true;
        }

        timedCpu.endInterval(!choice.takingTurns().isEmpty());

        // Nothing is sampled between two runs, so the next starts before this one is read.
        boolean flooded = async.isFlooded();
        List<String> takingTurns = choice.takingTurns();
        boolean unchanged = wanted.equals(next) && takingTurns.isEmpty() && !switching;
        boolean goesOn = async.followsMemory() ? !choice.isJfrShortOfRoom() : jfr == null && !restart;
        boolean hasAlloc = wanted.contains(Types.ALLOC) || (next != null && next.contains(Types.ALLOC));
        allocWeights.beforeCut(hasAlloc ? AllocCounts.early() : AllocCounts.UNKNOWN);
        Optional<AsyncRun.Chunk> split =
                unchanged && goesOn && !exiting ? attempt("async-profiler", status, async::split) : Optional.empty();
        split.ifPresent(chunks::add);
        if (split.isEmpty()) {
            attempt("async-profiler", status, async::stop).ifPresent(chunks::add);
            proceed(next, exiting);
        }
        allocWeights.afterCut(hasAlloc ? AllocCounts.late() : AllocCounts.UNKNOWN);
        // Given up first, so that cuts that run out of heap do not pile them up.
        List<AsyncRun.Chunk> unread = chunks;
        chunks = new ArrayList<>();
        lateStacks.clear();
        Mounts mounts = carriers.drain(until);
        for (AsyncRun.Chunk chunk : unread) {
            attempt("async-profiler", status, () -> async.read(chunk, mounts)).ifPresent(recordings::add);
            attempt("async-profiler", status, () -> async.readUnfreed(chunk)).ifPresent(levels::add);
            attempt("async-profiler", status, () -> async.readLive(chunk)).ifPresent(levels::add);
        }
        scaleTurns(takingTurns, recordings, status);
        shortLived.endInterval(Daemons.endedThreadCount());
        shortLived.noteAlloc(allocWeights.weigh(recordings, levels), status);
        boolean needsPerfEvents = timedCpu.weigh(recordings, status) && !async.followsMemory();
        if ((flooded || needsPerfEvents) && next != null) {
            restartAsync(status); // Only a new run takes the rates that reading has just set.
        }

        shortLived.noteCpu(
                recordings,
                hadCpu && used.isAsync() && takingTurns.isEmpty() ? processNanos : 0,
                intervalNanos,
                status);
        if (processNanos >= 0) {
            batch.setProcessCpuNanos(processNanos);
        }
        if (hadCpu) {
            batch.putAllUnsampledCpuNanos(unsampled);
            status.setCpuEngine(used.label).setCpuIntervalNanos(intervalNanos);
            long visible = processNanos
                    - unsampled.values().stream().mapToLong(Long::longValue).sum();
            if (used == choice.engine()) {
                silence.add(used, recordings, visible, elapsedNanos);
            } else {
                silence.restart();
            }
            if (silence.isTooLong(Math.max(cpuIntervalNanos, intervalNanos)) && used.canBeReplaced()) {
                replaceEngine(used, status);
            }
            noteInlining(status);
        }
        ScopeJoin join = new ScopeJoin(tasks.drain(until), mounts, recordings, app);
        keepSampledTasksIfKnown();
        addPayloads(recordings, join, batch, status);
        for (Recorded level : levels) {
            if (!level.types.contains(Types.HEAP) || LiveObjects.judgeSurvival(level, collected, status)) {
                attempt("a payload", status, level::toPayload).ifPresent(batch::addPayloads);
            }
        }
        if (mounts.hasCarriers() || join.hasVirtualThreads()) {
            recordings.forEach(recorded -> VirtualThreadNotes.add(recorded, mounts.hasCarriers(), status));
        }
    }

    /** Stops what still runs after a start or a last cut that failed. Nobody would read it, and its file would grow for ever. */
    public void abandon() {
        if (hasEnded) {
            return;
        }
        AgentStatus.Builder unsent = AgentStatus.newBuilder();
        attempt("async-profiler", unsent, choice.async::stop);
        attempt("JFR", unsent, () -> {
            proceed(null, false);
            return null;
        });
    }

    private static void scaleTurns(List<String> types, List<Recorded> recordings, AgentStatus.Builder status) {
        double allNanos = Recorded.nanosOf(recordings);
        for (String type : types) {
            List<Recorded> own = recordings.stream()
                    .filter(recorded -> recorded.types.contains(type))
                    .collect(Collectors.toList());
            double ownNanos = Recorded.nanosOf(own);
            own.forEach(recorded -> recorded.weightScales.put(type, allNanos / ownNanos));
            status.addNotes(Health.note(
                    "multiplexed",
                    type,
                    String.join(" and ", types) + " took turns of a second; totals are scaled up to the whole time."));
        }
    }

    private void proceed(@Nullable Set<String> next, boolean exiting) {
        JfrSampler jfr = choice.jfr();
        if (next != null) {
            boolean counting = types().contains(Types.CPU) && !choice.engine().isAsync();
            arrange(next);
            if (!counting && !choice.engine().isAsync()) {
                cpu.jvmThreadsSinceLast();
            }
        } else if (jfr != null && !exiting) {
            jfr.close();
        }
        switching = false;
        hasEnded = next == null;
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
                if (type.equals(Types.EXCEPTION) && recorded.weightScales.containsKey(type)) {
                    status.addNotes(Health.note(
                            "throttled",
                            type,
                            "Only some exceptions were recorded; counts are scaled to the JVM's total"));
                }
            }
        }
    }

    private void replaceEngine(CpuEngine used, AgentStatus.Builder status) {
        switching = true;
        choice.abandonEngine();
        String message = "CPU was used but no samples came: " + used.label + " was stopped by another recording"
                + " or SIGPROF handler; switching to async on a spare signal";
        health.log().say(message);
        status.addNotes(Health.note("engine-switched", "", message));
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

    private <T> Optional<T> attempt(String part, AgentStatus.Builder status, Callable<@Nullable T> step) {
        try {
            return Optional.ofNullable(step.call());
        } catch (VirtualMachineError e) {
            throw e; // There may be no room even to say so.
        } catch (Throwable e) {
            health.failed(part, e);
            status.addNotes(Health.note("interval-lost", "", "An interval of samples was lost: " + part + ": " + e));
            return Optional.empty();
        }
    }
}
