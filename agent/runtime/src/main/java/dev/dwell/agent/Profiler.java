package dev.dwell.agent;

import dev.dwell.agent.config.Identity;
import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.config.Thresholds;
import dev.dwell.agent.export.ServerSink;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.FullHeap;
import dev.dwell.agent.jvm.HotSpot;
import dev.dwell.agent.jvm.Metaspace;
import dev.dwell.agent.memory.GcLog;
import dev.dwell.agent.memory.LeakSampling;
import dev.dwell.agent.memory.MemoryProbe;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.sample.AsyncLibrary;
import dev.dwell.agent.sample.LateStacks;
import dev.dwell.agent.sample.Samplers;
import dev.dwell.agent.slow.Watchdog;
import dev.dwell.agent.stack.Origin;
import dev.dwell.agent.stack.SharedFrames;
import dev.dwell.api.internal.Trackers;
import dev.dwell.protocol.v1.Batch;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The agent's main thread. It starts everything else, makes batches while anybody wants them, and then cleans up. */
final class Profiler implements Runnable {
    private static final long POLL_NANOS = 100_000_000;

    // Once steady, it looks again when the process has used about POLL_NANOS of CPU time, within these bounds.
    private static final long SHORTEST_STEADY_POLL_NANOS = 250_000_000;
    private static final long LONGEST_STEADY_POLL_NANOS = 1_000_000_000;

    private static final long SHORTEST_EARLY_INTERVAL_NANOS = 1_000_000_000;
    private static final long STOP_NANOS = 2_000_000_000;

    /** On a busy machine the last batch takes seconds of waiting for a CPU. A silent server gets less of this time. */
    private static final long BUSY_EXIT_NANOS = 10_000_000_000L;

    private static final long START_WAIT_SECONDS = 30;

    private final Run run;
    private final AsyncLibrary library;
    private final Thread thread = Daemons.create("profiler", this);
    private final Thread exitHook = Daemons.create("exit", new Flush());
    private final CountDownLatch started = new CountDownLatch(1);
    private final List<Subscriber> subscribers = new ArrayList<>();

    // Guarded by this.
    private final List<Subscriber> joining = new ArrayList<>();
    private final List<Settings> configurations = new ArrayList<>();
    private boolean closed;

    private volatile long exitDeadline;
    private volatile boolean exiting;

    Profiler(Run run, AsyncLibrary library) {
        this.run = run;
        this.library = library;
    }

    void start() {
        Runtime.getRuntime().addShutdownHook(exitHook);
        Trackers.install(run.tracker);
        run.hooks.install();
        try {
            thread.start();
        } catch (OutOfMemoryError e) {
            couldNotStart(e.toString());
            stop(null);
        }
    }

    private void couldNotStart(String reason) {
        run.health.log().say("The agent could not start: " + reason);
    }

    void awaitStart() throws InterruptedException {
        if (!started.await(START_WAIT_SECONDS, TimeUnit.SECONDS)) {
            couldNotStart("the samplers are still starting; going on without waiting");
        }
    }

    /** False if this profiler has already stopped. */
    synchronized boolean add(Subscriber subscriber) {
        LockSupport.unpark(thread);
        return !closed && joining.add(subscriber);
    }

    /** Adds the destinations that the settings name; they are made on the profiler's thread. */
    synchronized boolean add(Settings settings) {
        return !closed && configurations.add(settings);
    }

    /** Waits until a profiler that has stopped has also let go of the samplers. */
    void awaitEnd() throws InterruptedException {
        thread.join();
    }

    @Override
    public void run() {
        Watchdog watchdog = null;
        GcLog collections = null;
        Samplers running = null;
        try {
            String shortage = Metaspace.shortage(Metaspace.AGENT_MEGABYTES);
            if (shortage != null) {
                couldNotStart(shortage);
                return;
            }
            Origin.measureDepths(run.internals);
            run.app.refresh();
            LateStacks lateStacks = new LateStacks();
            watchdog = new Watchdog(
                    run.settings, run.tracker, run.pools, run.app, lateStacks, run.internals, run.health, run.clock);
            watchdog.start();
            Identity identity = new Identity(run.settings, System.getProperties(), System.getenv());
            HotSpot hotSpot = new HotSpot(run.internals);
            collections =
                    new GcLog(hotSpot, run.explicitCollections, watchdog::collected, run.tracker.budgets::setLiveBytes);
            Samplers samplers = new Samplers(
                    run.settings,
                    library,
                    lateStacks,
                    run.carriers,
                    run.tracker.taskLog(),
                    run.tracker.budgets,
                    collections,
                    run.internals,
                    run.health);
            running = samplers;
            LeakSampling leaks = new LeakSampling(run.settings, samplers, collections, hotSpot);
            subscribers.addAll(takeJoining());
            subscribers.forEach(subscriber -> leaks.begin(subscriber.leakSearch()));
            Profiles profiles = new Profiles(samplers, leaks, watchdog.newLockWaits(run.locks, run.carriers), run.app);
            if (run.settings.flag(Setting.START_WAIT)) {
                run.initializers.runFor(Long.MAX_VALUE);
            }
            profiles.start(exiting ? Set.of() : typesOf(subscribers));
            collections.start(run.internals);
            MemoryProbe memory =
                    new MemoryProbe(collections, run.explicitCollections, run.app, run.internals, leaks::isSearching);
            Batches batches = new Batches(run, identity, profiles, memory, watchdog);
            subscribers.forEach(subscriber -> subscriber.started(samplers.types(), samplers.notes()));
            started.countDown();
            Daemons.outliveFullHeap(() -> makeBatches(batches, samplers, leaks));
        } catch (Throwable e) {
            couldNotStart(e.toString());
        } finally {
            if (running != null && !exiting) {
                running.abandon();
            }
            if (collections != null) {
                collections.stop();
            }
            stop(watchdog);
        }
    }

    private void makeBatches(Batches batches, Samplers samplers, LeakSampling leaks) {
        long intervalNanos = run.settings.number(Setting.UPLOAD_INTERVAL);
        long intervalStart = Ticker.now();
        boolean last = false;
        while (!last && !run.health.mustStop()) {
            if (!exiting) {
                Daemons.pause(Math.min(pollNanos(samplers), intervalStart + intervalNanos - Ticker.now()));
            }
            try {
                boolean atExit = exiting;
                List<Subscriber> joined = takeJoining();
                List<Subscriber> staying = new ArrayList<>(subscribers);
                staying.removeIf(Subscriber::isFinished);
                long age = Ticker.now() - intervalStart;
                boolean early = (batches.tick() || subscribers.stream().anyMatch(Subscriber::wantsOtherSettings))
                        && age >= SHORTEST_EARLY_INTERVAL_NANOS;
                if (atExit
                        || early
                        || samplers.mustStopJfr()
                        || age >= intervalNanos
                        || !joined.isEmpty()
                        || staying.size() < subscribers.size()) {
                    intervalStart = Ticker.now();
                    staying.addAll(joined);
                    if (!joined.isEmpty()) {
                        samplers.sampleClosely();
                    }
                    subscribers.stream()
                            .filter(each -> !staying.contains(each))
                            .forEach(leaving -> leaks.end(leaving.leakSearch()));
                    joined.forEach(each -> leaks.begin(each.leakSearch()));
                    last = atExit || (staying.isEmpty() && closeUnlessSomebodyJoins());
                    cut(batches, samplers, staying, last, atExit);
                    joined.forEach(subscriber -> subscriber.started(samplers.types(), samplers.notes()));
                }
            } catch (Throwable e) {
                last |= exiting;
                run.health.failed("batches", e);
            }
        }
    }

    private static long pollNanos(Samplers samplers) {
        long affordable = Math.round(Math.min(LONGEST_STEADY_POLL_NANOS, POLL_NANOS / samplers.load()));
        return samplers.isSteady() ? Math.max(SHORTEST_STEADY_POLL_NANOS, affordable) : POLL_NANOS;
    }

    /** The last subscribers are closed by {@link #stop}, so that they hear of it only once nothing is left. */
    private void cut(Batches batches, Samplers samplers, List<Subscriber> staying, boolean last, boolean atExit) {
        List<Subscriber> present = new ArrayList<>(subscribers);
        staying.stream().filter(each -> !present.contains(each)).forEach(subscribers::add);
        List<Set<String>> asked = new ArrayList<>();
        for (Subscriber subscriber : present) {
            asked.add(subscriber.types());
            Settings changed = subscriber.endInterval();
            if (changed != null) {
                samplers.setCpuInterval(changed);
                run.tracker.endpoints().setThresholds(new Thresholds(changed));
            }
        }
        Batch batch = batches.cut(last ? null : typesOf(staying), atExit);
        for (Subscriber subscriber : present) {
            Batch own = Batches.limitedTo(asked.get(present.indexOf(subscriber)), batch);
            subscriber.accept(last || !staying.contains(subscriber) ? Batches.asLast(own) : own);
            if (!last && !staying.contains(subscriber)) {
                subscribers.remove(subscriber);
                subscriber.close(System.nanoTime());
            }
        }
    }

    private synchronized List<Subscriber> takeJoining() {
        List<Subscriber> joined = new ArrayList<>(joining);
        List<Settings> taken = new ArrayList<>(configurations);
        joining.clear();
        configurations.clear();
        taken.forEach(settings -> joined.addAll(Destination.all(settings, run.health)));
        return joined;
    }

    private synchronized boolean closeUnlessSomebodyJoins() {
        closed = joining.isEmpty() && configurations.isEmpty();
        return closed;
    }

    private void stop(@Nullable Watchdog watchdog) {
        synchronized (this) {
            closed = true;
            subscribers.addAll(joining);
        }
        started.countDown();
        long deadline = exiting ? exitDeadline : System.nanoTime() + STOP_NANOS;
        if (!exiting) {
            Trackers.install(null);
            run.hooks.uninstall();
            if (watchdog != null) {
                watchdog.stop(deadline);
            }
            SharedFrames.forget();
            try {
                Runtime.getRuntime().removeShutdownHook(exitHook);
            } catch (IllegalStateException | SecurityException e) {
                // The JVM has begun to exit meanwhile, or a sandbox refuses. The hook will find the thread ended.
            }
        }
        subscribers.forEach(subscriber -> subscriber.close(deadline));
    }

    private static Set<String> typesOf(List<Subscriber> subscribers) {
        Set<String> types = new LinkedHashSet<>();
        subscribers.forEach(subscriber -> types.addAll(subscriber.types()));
        return types;
    }

    private final class Flush implements Runnable {
        @Override
        public void run() {
            long waitNanos =
                    run.settings.has(Setting.EXIT_WAIT) ? run.settings.number(Setting.EXIT_WAIT) : BUSY_EXIT_NANOS;
            exitDeadline = System.nanoTime() + waitNanos - POLL_NANOS;
            exiting = true;
            FullHeap.exiting();
            LockSupport.unpark(thread);
            Daemons.join(thread, exitDeadline + POLL_NANOS / 2);
            if (thread.isAlive()) {
                run.health
                        .log()
                        .sayOnce(
                                ServerSink.UNDELIVERED,
                                "The last interval is lost: it was not ready within dwell.exit.wait");
            }
        }
    }
}
