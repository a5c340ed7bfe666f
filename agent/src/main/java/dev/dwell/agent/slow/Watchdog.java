package dev.dwell.agent.slow;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.config.Thresholds;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.request.TrackedRequest;
import dev.dwell.agent.sample.LateStacks;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.SlowFragment;
import dev.dwell.protocol.v1.SlowPause;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the time wheel. At each tick it starts to watch the requests that are still open, hands those that are due to
 * the capture pool, and keeps the ones that ended slow for the next batch. No application thread ever takes its lock.
 */
public final class Watchdog {
    private static final int CAPTURE_THREADS = 2;
    private static final int REQUESTS_PER_CAPTURE = 16;
    private static final long SNAPSHOT_BYTES = 16 << 20;
    private static final long ABANDON_AFTER_NANOS = TimeUnit.HOURS.toNanos(2);

    private final RequestTracker tracker;
    private final Health health;
    private final long tickNanos;
    private final long intervalNanos;
    private final TimeWheel<Watch> wheel;
    private final StackReader stacks;
    private final Snapshotter snapshotter;
    private final GcPauses gcPauses = new GcPauses();
    private final AtomicLong freeBytes = new AtomicLong(SNAPSHOT_BYTES);
    private final Map<TrackedRequest, Watch> watches = new LinkedHashMap<>();
    private final FairShare<Watch> active;
    private final FairShare<Watch> ended;

    /** Requests that were exported while they ran. Their ends must follow, so they are outside the bound. */
    private final List<Watch> endedAfterExport = new ArrayList<>();

    private final List<Thread> captureThreads = new CopyOnWriteArrayList<>();
    private final ExecutorService pool = Executors.newFixedThreadPool(CAPTURE_THREADS, this::captureThread);
    private final Thread thread = Daemons.create("wheel", this::run);
    private long nextScan;
    private int waitingRequests;
    private volatile boolean stopped;

    public Watchdog(
            Settings settings, RequestTracker tracker, LateStacks lateStacks, Internals internals, Health health) {
        this.tracker = tracker;
        this.health = health;
        this.intervalNanos = settings.number(Setting.SLOW_INTERVAL);
        this.tickNanos = settings.number(Setting.SLOW_TICK);
        this.wheel = new TimeWheel<>(Math.min(tickNanos, intervalNanos), 64, Ticker.now());
        this.stacks = new StackReader(new PauseBudget(Ticker::now), new SafepointClock(internals), health.stackCapture);
        this.snapshotter = new Snapshotter(stacks, new LockOwners(internals), lateStacks);
        this.active = new FairShare<>((int) settings.number(Setting.SLOW_MAX_ACTIVE));
        this.ended = new FairShare<>((int) settings.number(Setting.SLOW_MAX_EXPORTS));
    }

    public void start() {
        thread.start();
    }

    public void stop(long deadline) {
        stopped = true;
        LockSupport.unpark(thread);
        Daemons.join(thread, deadline);
        pool.shutdownNow();
        captureThreads.forEach(capture -> Daemons.join(capture, deadline));
    }

    /** It shares the watchdog's budget for pauses. */
    public LongLockWaits newLockWaits() {
        return new LongLockWaits(stacks, tracker);
    }

    /** Adds the slow requests that ended since the last batch, and what is new about those that still run. */
    public synchronized void report(Batch.Builder batch, AgentStatus.Builder status) {
        gcPauses.poll();
        collectEnded();
        status.putGauges("task_queue_size", waitingRequests)
                .putGauges("active_tasks", watches.size())
                .putGauges("data_queue_size", ended.size() + endedAfterExport.size());
        FragmentWriter writer = new FragmentWriter(stacks, health);
        endedAfterExport.addAll(ended.items());
        Stream.concat(endedAfterExport.stream(), watches.values().stream())
                .forEach(watch -> watch.forEachSnapshot(snapshotter::complete));
        snapshotter.forgetLateStacks();
        for (Watch watch : endedAfterExport) {
            batch.addSlowRequests(write(writer, watch, true, watch.request.end()));
        }
        endedAfterExport.clear();
        ended.clear();
        for (Watch watch : watches.values()) {
            long now = Ticker.now();
            if (watch.request.end() == 0 && now - watch.request.start >= watch.thresholdNanos) {
                batch.addSlowRequests(write(writer, watch, false, now));
            }
        }
        batch.setStacks(writer.tree());
        stacks.forgetOld(Ticker.now());
    }

    private SlowFragment write(FragmentWriter writer, Watch watch, boolean finished, long until) {
        long start = watch.request.start;
        List<SlowPause> pauses = gcPauses.between(Math.max(start, watch.exportedUntil), until, start);
        watch.exportedUntil = until;
        return writer.write(watch, finished, until, pauses);
    }

    private void run() {
        while (!stopped) {
            long wait = wheel.nextTickTime() - Ticker.now();
            if (wait > 0) {
                Daemons.pause(wait);
                continue;
            }
            try {
                tick();
            } catch (Throwable e) {
                health.failed("watchdog", e);
                Daemons.pause(tickNanos);
            }
        }
    }

    private synchronized void tick() {
        List<Watch> due = wheel.advance(Ticker.now());
        long now = wheel.lastTickTime();
        gcPauses.poll();
        collectEnded();
        if (now >= nextScan) {
            nextScan = now + tickNanos;
            scan(now, due);
        }
        due.removeIf(watch -> watches.get(watch.request) != watch || !renew(watch, now));
        List<Watch> ordered = inFairOrder(due);
        for (int from = 0; from < ordered.size(); from += REQUESTS_PER_CAPTURE) {
            List<Watch> some = ordered.subList(from, Math.min(ordered.size(), from + REQUESTS_PER_CAPTURE));
            pool.execute(() -> capture(some, now));
        }
    }

    /** A request is first watched at the tick nearest to its being one tick old. */
    private void scan(long now, List<Watch> due) {
        List<TrackedRequest> open = tracker.open().list();
        for (TrackedRequest request : open) {
            Watch watch = watches.get(request);
            if (now - request.start > ABANDON_AFTER_NANOS) {
                tracker.open().remove(request);
                unwatch(watch);
            } else if (watch == null && now - request.start >= tickNanos / 2 && request.end() == 0) {
                admit(newWatch(request), due);
            }
        }
        waitingRequests = Math.max(0, open.size() - watches.size());
    }

    private void admit(Watch watch, List<Watch> due) {
        if (watch.thresholdNanos == Thresholds.NEVER) {
            return;
        }
        Watch loser = active.offer(watch.endpoint, watch, false);
        if (loser != watch) {
            unwatch(loser);
            watches.put(watch.request, watch);
            due.add(watch);
        }
    }

    /** Schedules the next snapshot, and says whether to take this one. */
    private boolean renew(Watch watch, long now) {
        // A tracer learns the route only after the request began, and the route decides the threshold.
        String name = watch.request.name();
        if (!name.equals(watch.endpoint)) {
            watch.endpoint = name;
            watch.thresholdNanos = tracker.thresholdNanos(name);
            if (watch.thresholdNanos == Thresholds.NEVER && watch.exportedUntil == 0) {
                unwatch(watch);
                return false;
            }
            active.remove(watch);
            unwatch(active.offer(name, watch, false));
        }
        boolean free = watch.capturing.compareAndSet(false, true);
        if (free) {
            watch.countRound();
        } else {
            watch.skip(1);
        }
        wheel.schedule(watch, now + watch.intervalNanos);
        return free;
    }

    /** The budget may run out partway, so every endpoint gets a first turn before any gets a second. */
    private static List<Watch> inFairOrder(List<Watch> due) {
        Map<Watch, Long> lastSnapshot = new HashMap<>();
        due.forEach(watch -> lastSnapshot.put(watch, watch.lastSnapshot()));
        due.sort(Comparator.comparing(lastSnapshot::get));
        Map<String, Integer> turns = new HashMap<>();
        Map<Watch, Integer> turn = new HashMap<>();
        due.forEach(watch -> turn.put(watch, turns.merge(watch.endpoint, 1, Integer::sum)));
        due.sort(Comparator.comparing(turn::get));
        return due;
    }

    private void capture(List<Watch> some, long due) {
        health.taskRelease.add(Ticker.now() - due);
        try {
            snapshotter.capture(some);
        } catch (Throwable e) {
            health.failed("snapshots", e);
        } finally {
            some.forEach(watch -> watch.capturing.set(false));
        }
    }

    private void collectEnded() {
        for (Watch watch : new ArrayList<>(watches.values())) {
            TrackedRequest request = watch.request;
            if (request.end() != 0) {
                watches.remove(request);
                active.remove(watch);
                finish(watch);
            }
        }
        for (TrackedRequest request = tracker.pollSlow(); request != null; request = tracker.pollSlow()) {
            // One that ended just now is still watched, and is left for the next round.
            if (!watches.containsKey(request)) {
                Watch unwatched = newWatch(request);
                unwatched.skip((int) ((request.end() - request.start) / Math.max(tickNanos, intervalNanos)));
                finish(unwatched);
            }
        }
    }

    private void finish(Watch watch) {
        TrackedRequest request = watch.request;
        long threshold = tracker.thresholdNanos(request.name());
        boolean slow = request.end() - request.start >= threshold;
        if (slow) {
            watch.thresholdNanos = threshold;
        }
        if (!request.claimEnd() || (!slow && watch.exportedUntil == 0)) {
            watch.finish();
        } else if (watch.exportedUntil != 0) {
            endedAfterExport.add(watch);
        } else {
            Watch loser = ended.offer(request.name(), watch, watch.lastSnapshot() != 0);
            if (loser != null) {
                loser.finish();
                health.dropped(Drop.SLOW_REQUESTS, 1);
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
        return new Watch(request, tracker.thresholdNanos(request.name()), intervalNanos, freeBytes);
    }

    private Thread captureThread(Runnable body) {
        Thread capture = Daemons.create("capture-" + captureThreads.size(), body);
        captureThreads.add(capture);
        return capture;
    }
}
