package dev.dwell.agent.sample;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.memory.GcLog;
import dev.dwell.agent.request.TaskLog;
import dev.dwell.agent.request.Ticker;
import dev.dwell.protocol.v1.AgentNote;
import dev.dwell.protocol.v1.AgentStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Starts and stops the samplers, and cuts them in the order that loses no sample. */
public final class Samplers {
    private static final long TURN_NANOS = 900_000_000;
    private static final int MAX_TURNS_PER_BATCH = 30;

    private final AsyncLibrary library;
    private final LateStacks lateStacks;
    private final Carriers carriers;
    private final TaskLog tasks;
    private final HeapBudgets budgets;
    private final GcLog collections;
    private final Health health;
    private final SamplerChoice choice;
    private final CpuCoverage coverage;
    private final TimedCpu timedCpu;
    private final ShortLivedThreads shortLived = new ShortLivedThreads(Daemons.endedThreadCount());
    private final AllocWeights allocWeights = new AllocWeights();
    private List<AsyncRun.Chunk> chunks = new ArrayList<>();
    private Set<String> wanted = Set.of();
    private long turnStart;
    private boolean switching;
    private boolean hasEnded;

    public Samplers(
            Settings settings,
            AsyncLibrary library,
            LateStacks lateStacks,
            Carriers carriers,
            TaskLog tasks,
            HeapBudgets budgets,
            GcLog collections,
            Internals internals,
            Health health) {
        this.carriers = carriers;
        this.tasks = tasks;
        this.budgets = budgets;
        this.collections = collections;
        this.lateStacks = lateStacks;
        this.library = library;
        this.health = health;
        this.choice = new SamplerChoice(settings, library, lateStacks, internals, health);
        this.coverage = new CpuCoverage(choice, library, settings.number(Setting.CPU_INTERVAL));
        this.timedCpu = new TimedCpu(choice.async);
    }

    public void start(Set<String> types) {
        allocWeights.beforeCut(AllocCounts.early());
        arrange(types);
        allocWeights.afterCut(AllocCounts.late());
        keepSampledTasksIfKnown();
        timedCpu.start();
        coverage.start();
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
        return coverage.load();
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
        choice.renewMethodIds();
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
            restartAsync(new Attempts(health, AgentStatus.newBuilder()));
        }
        return false;
    }

    /** Whether the interval must end at once, so that JFR stops before its disk is full. */
    public boolean mustStopJfr() {
        return choice.isJfrShortOfRoom();
    }

    private void restartAsync(Attempts attempts) {
        attempts.run(Attempts.ASYNC, choice.async::stop).ifPresent(chunks::add);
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

    /**
     * Ends the interval and adds it to a batch.
     *
     * @param next what to record afterwards; null to stop
     * @param restart asks for a {@link #lastBreak} here
     */
    public void cut(BatchDraft draft, AppCode app, @Nullable Set<String> next, boolean restart) {
        AgentStatus.Builder status = draft.status.addAllNotes(notes());
        Attempts attempts = new Attempts(health, status);
        IntervalSamples samples = new IntervalSamples(status, attempts);
        AsyncSampler async = choice.async;
        long until = Ticker.now();
        // Read first: a collection that comes after the objects are written says nothing of them.
        GcLog.State collected = collections.state();
        coverage.endInterval(until);
        async.setLoad(coverage.load());
        JfrSampler jfr = choice.jfr();
        if (jfr != null) {
            Optional<byte[]> rotated =
                    attempts.run(Attempts.JFR, () -> jfr.rotate(draft.exiting, choice.mayBeginJfrChunk()));
            samples.read(jfr, rotated.orElse(new byte[0]));
        }
        if (async.freesFill() > 1) {
            choice.refuse(Types.NATIVE, "this program frees native memory too often for that to be followed");
            switching = true;
        }
        List<String> takingTurns = choice.takingTurns();
        boolean flooded = async.isFlooded();
        timedCpu.endInterval(!takingTurns.isEmpty());

        // Nothing is sampled between two runs, so the next starts before this one is read.
        List<AsyncRun.Chunk> unread = cutAsync(attempts, next, draft.exiting, restart);
        lateStacks.clear();
        Mounts mounts = carriers.drain(until);
        unread.forEach(chunk -> samples.read(async, chunk, mounts));
        samples.scaleTurns(takingTurns);
        shortLived.endInterval(Daemons.endedThreadCount());
        shortLived.noteAlloc(allocWeights.weigh(samples.recordings, samples.levels), status);
        boolean needsPerfEvents = timedCpu.weigh(samples.recordings, status) && !async.followsMemory();
        if ((flooded || needsPerfEvents) && next != null) {
            restartAsync(attempts); // Only a new run takes the rates that reading has just set.
        }

        shortLived.noteCpu(
                samples.recordings, coverage.asyncNanos(!takingTurns.isEmpty()), coverage.intervalNanos(), status);
        if (coverage.addTo(draft.batch, status, samples.recordings)) {
            replaceEngine(status);
        }
        ScopeJoin join = new ScopeJoin(tasks.drain(until), mounts, samples.recordings, app, budgets);
        keepSampledTasksIfKnown();
        samples.addTo(draft.batch, join, mounts, collected);
    }

    /** Ends async-profiler's chunk, and its run too unless that can go on. Returns the interval's chunks. */
    private List<AsyncRun.Chunk> cutAsync(
            Attempts attempts, @Nullable Set<String> next, boolean exiting, boolean restart) {
        AsyncSampler async = choice.async;
        boolean unchanged = wanted.equals(next) && choice.takingTurns().isEmpty() && !switching;
        boolean goesOn = async.followsMemory() ? !choice.isJfrShortOfRoom() : choice.jfr() == null && !restart;
        boolean hasAlloc = wanted.contains(Types.ALLOC) || (next != null && next.contains(Types.ALLOC));
        allocWeights.beforeCut(hasAlloc ? AllocCounts.early() : AllocCounts.UNKNOWN);
        Optional<AsyncRun.Chunk> split =
                unchanged && goesOn && !exiting ? attempts.run(Attempts.ASYNC, async::split) : Optional.empty();
        split.ifPresent(chunks::add);
        if (split.isEmpty()) {
            attempts.run(Attempts.ASYNC, async::stop).ifPresent(chunks::add);
            proceed(next, exiting);
        }
        allocWeights.afterCut(hasAlloc ? AllocCounts.late() : AllocCounts.UNKNOWN);
        // Given up before they are read, so that cuts that run out of heap do not pile them up.
        List<AsyncRun.Chunk> unread = chunks;
        chunks = new ArrayList<>();
        return unread;
    }

    /** Stops what still runs after a start or a last cut that failed. Nobody would read it, and its file would grow for ever. */
    public void abandon() {
        if (hasEnded) {
            return;
        }
        Attempts attempts = new Attempts(health, AgentStatus.newBuilder());
        attempts.run(Attempts.ASYNC, choice.async::stop);
        attempts.run(Attempts.JFR, () -> {
            proceed(null, false);
            return null;
        });
    }

    private void proceed(@Nullable Set<String> next, boolean exiting) {
        JfrSampler jfr = choice.jfr();
        if (next != null) {
            boolean counting = types().contains(Types.CPU) && !choice.engine().isAsync();
            arrange(next);
            if (!counting && !choice.engine().isAsync()) {
                coverage.startJvmThreads();
            }
        } else if (jfr != null && !exiting) {
            jfr.close();
        }
        switching = false;
        hasEnded = next == null;
    }

    private void replaceEngine(AgentStatus.Builder status) {
        switching = true;
        choice.abandonEngine();
        String message = "CPU was used but no samples came: " + coverage.engine().label
                + " was stopped by another recording or SIGPROF handler; switching to async on a spare signal";
        health.log().say(message);
        status.addNotes(Health.note("engine-switched", "", message));
    }
}
