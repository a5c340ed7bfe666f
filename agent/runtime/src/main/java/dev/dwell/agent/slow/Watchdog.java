package dev.dwell.agent.slow;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.batch.BatchPart;
import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.config.Thresholds;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.lock.LockTimer;
import dev.dwell.agent.pool.Pools;
import dev.dwell.agent.request.Doorbell;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.TrackedRequest;
import dev.dwell.agent.sample.Carriers;
import dev.dwell.agent.sample.LateStacks;
import dev.dwell.agent.stack.StackTreeWriter;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the time wheel. At each tick it starts to watch the requests that are still open, hands those that are due to
 * the capture pool, and keeps the ones that ended slow for the next batch. No application thread ever takes its lock.
 */
public final class Watchdog implements BatchPart {
    /** Looking at an open request costs a cache miss. With more than this many, scans leave out some ticks. */
    private static final int OPEN_PER_TICK = 12_000;

    private static final long SNAPSHOT_BYTES = 16 << 20;
    private static final long ABANDON_AFTER_NANOS = TimeUnit.HOURS.toNanos(2);

    /** A request that may turn out to be an outlier gets a close look this often, up to the age below. */
    private static final long CLOSE_LOOK_NANOS = WheelPace.QUICK_TICK_NANOS;

    private static final long CLOSE_LOOK_AGE_NANOS = 300_000_000;

    /** With nothing open, no event loop and no new request for a tick, it sleeps until a request begins, or for this long. */
    private static final long IDLE_NANOS = 2_000_000_000;

    private final LongSupplier clock;
    private final RequestTracker tracker;
    private final AppCode app;
    private final Health health;
    private final long tickNanos;
    private final long intervalNanos;
    private final int maxActive;

    /** False where the settings give the times of snapshots. */
    private final boolean looksClosely;

    private final PauseBudget budget;
    private final PauseBudget closeLookBudget;
    private final PoolActivity activity;
    private final LoopWatch loops;
    private final TimeWheel<Watch> wheel;
    private final StackReader stacks;
    private final Snapshotter snapshotter;
    private final CapturePool captures;
    private final GcPauses gcPauses = new GcPauses();
    private final SnapshotBudget snapshotBudget;
    private final Map<TrackedRequest, Watch> watches = new LinkedHashMap<>();
    private final WheelPace pace = new WheelPace();
    private final FairShare<Watch> active;
    private final OpenBudget openBudget;
    private final EndedRequests ended;
    private final Thread thread = Daemons.create("wheel", () -> Daemons.outliveFullHeap(this::run));
    private long nextScan;
    private boolean isIdle;
    private boolean isWatching;
    private int scansToSkip;
    private int waitingRequests;

    /** Whether the process used half a CPU in the last interval. Beside that, quick ticks cost little. */
    private volatile boolean isProcessBusy;

    private volatile boolean collected;
    private volatile boolean stopped;

    public Watchdog(
            Settings settings,
            RequestTracker tracker,
            Pools pools,
            AppCode app,
            LateStacks lateStacks,
            Internals internals,
            Health health,
            LongSupplier clock) {
        this.clock = clock;
        this.budget = new PauseBudget(clock);
        this.closeLookBudget = budget.forCloseLooks();
        this.tracker = tracker;
        this.health = health;
        this.intervalNanos = settings.number(Setting.SLOW_INTERVAL);
        this.tickNanos = settings.number(Setting.SLOW_TICK);
        this.app = app;
        this.maxActive = (int) settings.number(Setting.SLOW_MAX_ACTIVE);
        this.looksClosely = !settings.has(Setting.SLOW_TICK) && !settings.has(Setting.SLOW_INTERVAL);
        this.wheel = new TimeWheel<>(
                looksClosely ? CLOSE_LOOK_NANOS : Math.min(tickNanos, intervalNanos), 64, clock.getAsLong());
        this.stacks = new StackReader(
                new SafepointClock(internals, Runtime.version().feature()), tracker.budgets, health.stackCapture);
        this.activity = new PoolActivity(tracker.budgets);
        this.snapshotter = new Snapshotter(stacks, new LockOwners(internals), lateStacks, activity, tracker);
        this.captures = new CapturePool(snapshotter, health, clock);
        this.loops = new LoopWatch(pools, gcPauses);
        this.active = new FairShare<>(maxActive);
        this.snapshotBudget = new SnapshotBudget(HeapShare.atMost(SNAPSHOT_BYTES), tracker.budgets);
        this.openBudget = new OpenBudget(settings, tracker, health);
        this.ended = new EndedRequests((int) settings.number(Setting.SLOW_MAX_EXPORTS), tracker, health);
    }

    public void start() {
        thread.start();
    }

    public void stop(long deadline) {
        stopped = true;
        LockSupport.unpark(thread);
        Daemons.join(thread, deadline);
        captures.stop(deadline);
    }

    /** For just after a collection, since the next tick may be too late to place its pause. Any thread may call it. */
    public void collected() {
        collected = true;
        LockSupport.unpark(thread);
    }

    public LongLockWaits newLockWaits(LockTimer timer, Carriers carriers) {
        return new LongLockWaits(stacks, budget, tracker, timer, carriers);
    }

    /** Adds the slow requests that ended since the last batch, and what is new about those that still run. */
    @Override
    public synchronized void addTo(BatchDraft draft) {
        Batch.Builder batch = draft.batch;
        AgentStatus.Builder status = draft.status;
        isProcessBusy = 2 * batch.getProcessCpuNanos() >= batch.getEndUnixNanos() - batch.getStartUnixNanos();
        gcPauses.poll(true);
        collectEnded();
        tracker.unclosed().report(status);
        List.copyOf(watches.values()).stream()
                .filter(watch -> watch.request.isEndless() && watch.exportedUntil == 0)
                .forEach(this::unwatch);
        status.putGauges("task_queue_size", waitingRequests)
                .putGauges("active_tasks", watches.size())
                .putGauges("data_queue_size", ended.size());
        List<Watch> finished = ended.drain();
        Stream.concat(finished.stream(), watches.values().stream())
                .forEach(watch -> watch.forEachSnapshot(snapshotter::complete));
        snapshotter.forgetLateStacks();
        new FragmentWriter(activity, gcPauses, tracker, app, health).addTo(batch, finished, watches.values(), clock);
        snapshotBudget.keepOnly(watches.values());
        loops.report(draft.usage, app, new StackTreeWriter(tracker.budgets));
        stacks.forgetOld(clock.getAsLong());
        activity.forgetOld(clock.getAsLong());
    }

    /** The loop's body is a method, since the JIT compiler takes hours to get to a loop that turns so rarely. */
    private void run() {
        while (!stopped) {
            sleepOrTurn();
        }
    }

    private void sleepOrTurn() {
        long now = clock.getAsLong();
        if (collected) {
            collected = false;
            placePause();
        }
        Doorbell doorbell = tracker.doorbell();
        if (doorbell.answer()) {
            pace.arrived(now);
            isIdle = false;
        }
        if (doorbell.answerLongRequest()) {
            pace.sawLongRequest();
        }
        if (looksClosely && now < nextScan) {
            if (isIdle && pace.isLull(now)) {
                doorbell.await(IDLE_NANOS);
                return;
            } else if (!pace.hasTicksLeft() && !needsQuickTicks()) {
                Daemons.pause(nextScan - now);
                return;
            } else if (pace.isQuiet(now)) {
                doorbell.await(nextScan - now);
                return;
            }
        }
        if (now < wheel.nextTickTime()) {
            Daemons.pause(wheel.nextTickTime() - now);
            return;
        }
        try {
            turn();
        } catch (Throwable e) {
            health.failed("watchdog", e);
            Daemons.pause(tickNanos);
        }
    }

    /** Whether it takes them without their being earned. */
    private boolean needsQuickTicks() {
        return isWatching
                || isProcessBusy
                || loops.hasLoops()
                || tracker.endpoints().hasShortThreshold();
    }

    private synchronized void placePause() {
        gcPauses.poll(true);
    }

    /** One tick of the wheel. Most find nothing to do, and then touch as little memory as they can. */
    synchronized void turn() {
        List<Watch> due = wheel.advance(clock.getAsLong());
        long now = wheel.lastTickTime();
        gcPauses.poll(false);
        collectEnded();
        for (LoopWatch.Block block : loops.tick(clock.getAsLong())) {
            captures.lookAt(block, budget);
        }
        if (loops.isAnyAtWork()) {
            pace.arrived(now); // It may be blocked, with requests arriving that it cannot tell of.
        }
        boolean usual = now >= nextScan;
        if (usual) {
            nextScan = now + tickNanos;
        }
        pace.ticked();
        if (usual && scansToSkip > 0) {
            scansToSkip--;
        } else if (usual || (looksClosely && scansToSkip == 0 && hasRoomForSuspects())) {
            scan(now, usual, due);
        }
        if (!due.isEmpty()) {
            release(due, now);
        }
        isWatching = !watches.isEmpty();
    }

    private void release(List<Watch> due, long now) {
        List<Watch> rounds = new ArrayList<>();
        List<Watch> closeLooks = new ArrayList<>();
        for (Watch watch : due) {
            if (watches.get(watch.request) == watch && follow(watch)) {
                renew(watch, now, rounds, closeLooks);
            }
        }
        Map<Boolean, List<Watch>> byAge = rounds.stream()
                .collect(Collectors.partitioningBy(watch -> now - watch.request.start >= CLOSE_LOOK_AGE_NANOS));
        captures.schedule(byAge.getOrDefault(false, List.of()), now, budget, 0);
        // At a random moment of the interval, so that snapshots cannot lock step with periodic work.
        long jitter = ThreadLocalRandom.current().nextLong(intervalNanos - intervalNanos / 20);
        captures.schedule(byAge.getOrDefault(true, List.of()), now + jitter, budget, 0);
        captures.schedule(closeLooks, now, closeLookBudget, CLOSE_LOOK_NANOS);
    }

    /** A request is first watched at the usual tick nearest to its being one tick old, or as soon as it is suspect. */
    private void scan(long now, boolean usual, List<Watch> due) {
        List<TrackedRequest> open = tracker.open().list();
        for (TrackedRequest request : open) {
            Watch watch = watches.get(request);
            long age = now - request.start;
            if (age > ABANDON_AFTER_NANOS || request.hasLostItsThread()) {
                tracker.open().remove(request);
                unwatch(watch);
            } else if (watch == null && request.end() == 0 && !request.isEndless()) {
                if (usual && age >= tickNanos / 2) {
                    admit(newWatch(request), now, due);
                } else if (hasRoomForSuspects() && isSuspect(request, age)) {
                    admit(newWatch(request), request.start + tickNanos, due);
                }
            }
        }
        tracker.origins.recount(open, open.size() <= watches.size(), now);
        openBudget.enforce(open, watches.keySet(), now);
        waitingRequests = Math.max(0, open.size() - watches.size());
        isIdle = open.isEmpty() && watches.isEmpty() && !loops.hasLoops();
        scansToSkip = (open.size() - 1) / OPEN_PER_TICK;
    }

    private boolean hasRoomForSuspects() {
        return active.size() < maxActive / 2;
    }

    private boolean isSuspect(TrackedRequest request, long age) {
        if (!looksClosely || age < CLOSE_LOOK_NANOS / 2 || age >= CLOSE_LOOK_AGE_NANOS) {
            return false;
        }
        String name = request.name();
        return age >= Math.max(tracker.endpoints().suspectNanos(name), ended.tails.shortestKept(name));
    }

    private void admit(Watch watch, long firstRound, List<Watch> due) {
        if (watch.thresholdNanos == Thresholds.NEVER) {
            return;
        }
        watch.nextRound = firstRound;
        Watch loser = active.offer(watch.endpoint, watch, false);
        if (loser != watch) {
            unwatch(loser);
            watches.put(watch.request, watch);
            due.add(watch);
        }
    }

    /** A route is known only after the request began, and it decides the threshold. False if the watch ends here. */
    private boolean follow(Watch watch) {
        String name = watch.request.name();
        watch.tailNanos = tracker.endpoints().tailNanos(name);
        if (!name.equals(watch.endpoint)) {
            watch.endpoint = name;
            watch.thresholdNanos = tracker.endpoints().thresholdNanos(name);
            if (watch.thresholdNanos == Thresholds.NEVER && watch.exportedUntil == 0) {
                unwatch(watch);
                return false;
            }
            active.remove(watch);
            unwatch(active.offer(name, watch, false));
        }
        return true;
    }

    /** Schedules the next snapshot, and adds the watch to the list for this one, if it is to have one. */
    private void renew(Watch watch, long now, List<Watch> rounds, List<Watch> closeLooks) {
        long age = now - watch.request.start;
        if (now >= watch.nextRound) {
            if (watch.capturing.compareAndSet(false, true)) {
                watch.countRound();
                rounds.add(watch);
            } else {
                watch.skip(1);
            }
            watch.nextRound = now + watch.intervalNanos;
        } else if (isSuspect(watch.request, age) && watch.capturing.compareAndSet(false, true)) {
            closeLooks.add(watch);
        }
        wheel.schedule(watch, looksClosely && age < CLOSE_LOOK_AGE_NANOS ? now + CLOSE_LOOK_NANOS : watch.nextRound);
    }

    private void collectEnded() {
        for (Watch watch : watches.isEmpty() ? List.<Watch>of() : new ArrayList<>(watches.values())) {
            TrackedRequest request = watch.request;
            if (request.verdict() != null) {
                watches.remove(request);
                active.remove(watch);
                ended.offer(watch);
            }
        }
        for (TrackedRequest request = tracker.pollEnded(); request != null; request = tracker.pollEnded()) {
            // One that ended just now is still watched, and is left for the next round.
            if (!watches.containsKey(request)) {
                Watch unwatched = newWatch(request);
                unwatched.skip((int) ((request.end() - request.start) / Math.max(tickNanos, intervalNanos)));
                ended.offer(unwatched);
            }
        }
    }

    private void unwatch(@Nullable Watch watch) {
        if (watch != null) {
            watches.remove(watch.request);
            active.remove(watch);
            watch.finish();
        }
    }

    private Watch newWatch(TrackedRequest request) {
        return new Watch(request, tracker.endpoints().thresholdNanos(request.name()), intervalNanos, snapshotBudget);
    }
}
