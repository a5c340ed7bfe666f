package dev.dwell.agent.slow;

import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.agent.jvm.Proc;
import dev.dwell.agent.request.Lane;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Task;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.request.TrackedRequest;
import dev.dwell.agent.sample.LateStacks;
import dev.dwell.agent.stack.CallStack;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes one snapshot of every running task of a few requests. */
final class Snapshotter {
    private static final int MAX_THREADS_PER_REQUEST = 32;
    private static final long LONG_WAIT_NANOS = 10_000_000;
    private static final long MAX_LATE_BYTES = HeapShare.atMost(16 << 20);

    private final StackReader stacks;
    private final LockOwners locks;
    private final IdentityHashMap<StackTraceElement[], CallStack> converted = new IdentityHashMap<>();

    private final LateStacks lateStacks;
    private final PoolActivity activity;
    private final RequestTracker tracker;
    private long lateBytes;

    Snapshotter(
            StackReader stacks,
            LockOwners locks,
            LateStacks lateStacks,
            PoolActivity activity,
            RequestTracker tracker) {
        this.activity = activity;
        this.tracker = tracker;
        this.lateStacks = lateStacks;
        this.stacks = stacks;
        this.locks = locks;
    }

    /** @param closeNanos for a close look, which is left out if its stack cannot be paid for, the time between those; else 0 */
    void capture(List<Watch> watches, PauseBudget budget, long closeNanos) {
        long now = Ticker.now();
        List<Look> looks = new ArrayList<>();
        for (Watch watch : watches) {
            List<Task> running =
                    watch.request.tasks().stream().filter(Task::isRunning).collect(Collectors.toList());
            watch.skip(closeNanos > 0 ? 0 : Math.max(0, running.size() - MAX_THREADS_PER_REQUEST));
            running.stream().limit(MAX_THREADS_PER_REQUEST).forEach(task -> looks.add(new Look(watch, task)));
        }
        boolean likelySlow =
                watches.stream().anyMatch(watch -> closeNanos > 0 ? watch.isOutlier(now) : watch.isLikelySlow(now));

        Map<Long, @Nullable Thread> threads = new LinkedHashMap<>();
        for (Look look : looks) {
            Lane lane = look.task.lane();
            threads.put(lane.threadId, lane.thread);
            look.runQueueNanos = Proc.runQueueNanos(lane.nativeId);
            if (lane.thread.getState() != Thread.State.RUNNABLE) {
                look.wait = locks.waitOf(lane.threadId, lane.thread);
            }
        }
        // Owners are read along with the waiters, so that one safepoint serves both.
        for (Look look : looks) {
            if (look.wait.ownerId > 0) {
                threads.putIfAbsent(look.wait.ownerId, look.wait.owner);
            }
        }
        List<Thread> inTheWay = threadsInTheWay(watches, now);
        inTheWay.removeIf(thread -> threads.putIfAbsent(thread.getId(), thread) != null);
        Map<Long, ThreadView> views = stacks.read(threads, budget, likelySlow);
        for (Thread thread : inTheWay) {
            ThreadView view = views.get(thread.getId());
            if (view != null) {
                activity.add(thread.getName(), view, tracker.requestOn(thread));
            }
        }
        for (Look look : looks) {
            if (closeNanos == 0 || views.containsKey(look.task.lane().threadId)) {
                record(look, views, closeNanos == 0 ? look.watch.intervalNanos : closeNanos);
            }
        }
    }

    /** The threads of the pools in whose queues these requests' tasks wait. */
    private List<Thread> threadsInTheWay(List<Watch> watches, long now) {
        return watches.stream()
                .flatMap(watch -> watch.request.tasks().stream())
                .filter(task -> task.start() == 0 && task.submitted != 0 && now - task.submitted >= LONG_WAIT_NANOS)
                .map(Task::poolName)
                .filter(pool -> !pool.isEmpty())
                .distinct()
                .flatMap(pool -> activity.threadsToLookAt(pool, now).stream())
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Takes the stack of a loop that is blocked, if one is due. */
    void capture(LoopWatch.Block block, PauseBudget budget) {
        Runnable watcher = block.loop.whileBlocked;
        if (watcher != null) {
            watcher.run();
        }
        if (!block.claimLook(Ticker.now())) {
            return;
        }
        Thread thread = block.loop.thread;
        Lane lane = tracker.laneOf(thread);
        TrackedRequest request = tracker.requestOn(thread);
        long runQueueNanos = Proc.runQueueNanos(lane == null ? 0 : lane.nativeId);
        ThreadView view =
                stacks.read(Map.of(thread.getId(), thread), budget, true).get(thread.getId());
        if (view != null && block.loop.work() == block.work) {
            block.add(new Sighting(view, request), runQueueNanos);
            activity.add(thread.getName(), view, request);
        }
    }

    private void record(Look look, Map<Long, ThreadView> views, long intervalNanos) {
        Lane lane = look.task.lane();
        ThreadView view = views.get(lane.threadId);
        if (view == null) {
            lateStacks.want(lane.threadId, lane.thread);
            view = stacks.withoutStack(lane.thread);
        }
        long end = look.task.end();
        if (end != 0 && end <= view.time) {
            return; // The thread may already have moved on to another request.
        }
        LockWait wait = view.state == Thread.State.RUNNABLE ? LockWait.NONE : look.wait;
        Snapshot snapshot =
                new Snapshot(look.task, view, intervalNanos, look.runQueueNanos, wait, locks.deadlock(wait));
        ThreadView owner = views.get(wait.ownerId);
        if (owner != null) {
            snapshot.ownerStack = owner.stack;
        } else if (wait.ownerId > 0) {
            lateStacks.want(wait.ownerId, wait.owner);
        }
        look.watch.add(snapshot);
        if (!lane.virtual) {
            activity.add(look.task.threadName(), view, look.task.request);
        }
    }

    /** Gives a snapshot the stacks that it lacks, as far as the samplers' last interval has them and there is room. */
    void complete(Snapshot snapshot) {
        if (lateStacks.heldBytes() + lateBytes > tracker.budgets.scale(MAX_LATE_BYTES)) {
            return;
        }
        Task task = snapshot.task;
        long time = snapshot.view.time;
        long end = task.end() == 0 ? Long.MAX_VALUE : task.end();
        if (snapshot.stack == null) {
            lateStacks.around(task.lane().threadId, time, task.start(), end).stream()
                    .filter(frames -> StackReader.fits(snapshot.view.state, frames))
                    .findFirst()
                    .ifPresent(frames -> snapshot.stack = lateStack(frames));
        }
        if (snapshot.ownerStack == null && snapshot.wait.ownerId > 0) {
            lateStacks.around(snapshot.wait.ownerId, time, 0, end).stream()
                    .findFirst()
                    .ifPresent(frames -> snapshot.ownerStack = lateStack(frames));
        }
    }

    void forgetLateStacks() {
        converted.clear();
        lateBytes = 0;
        lateStacks.clear();
    }

    private CallStack lateStack(StackTraceElement[] frames) {
        return converted.computeIfAbsent(frames, raw -> {
            CallStack stack = StackReader.stackOf(raw, raw.length >= LateStacks.WHOLE_DEPTH);
            lateBytes += stack.bytes();
            return stack;
        });
    }

    private static final class Look {
        final Watch watch;
        final Task task;
        long runQueueNanos;
        LockWait wait = LockWait.NONE;

        Look(Watch watch, Task task) {
            this.watch = watch;
            this.task = task;
        }
    }
}
