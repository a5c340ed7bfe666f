package dev.dwell.agent.slow;

import dev.dwell.agent.jvm.Proc;
import dev.dwell.agent.request.Lane;
import dev.dwell.agent.request.Task;
import dev.dwell.agent.request.Ticker;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes one snapshot of every running task of a few requests. */
final class Snapshotter {
    private static final int MAX_THREADS_PER_REQUEST = 32;

    private final StackReader stacks;
    private final LockOwners locks;

    Snapshotter(StackReader stacks, LockOwners locks) {
        this.stacks = stacks;
        this.locks = locks;
    }

    void capture(List<Watch> watches) {
        long now = Ticker.now();
        List<Look> looks = new ArrayList<>();
        for (Watch watch : watches) {
            List<Task> running =
                    watch.request.tasks().stream().filter(Task::isRunning).collect(Collectors.toList());
            watch.skip(Math.max(0, running.size() - MAX_THREADS_PER_REQUEST));
            running.stream().limit(MAX_THREADS_PER_REQUEST).forEach(task -> looks.add(new Look(watch, task)));
        }
        boolean likelySlow = watches.stream().anyMatch(watch -> watch.isLikelySlow(now));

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
        Map<Long, ThreadView> views = stacks.read(threads, likelySlow);
        for (Look look : looks) {
            record(look, views);
        }
    }

    private void record(Look look, Map<Long, ThreadView> views) {
        ThreadView view = views.get(look.task.lane().threadId);
        long end = look.task.end();
        if (end != 0 && (view == null || end <= view.time)) {
            return; // The thread may already have moved on to another request.
        }
        if (view == null || view.stack.frames.length == 0) {
            look.watch.skip(1);
            return;
        }
        LockWait wait = view.state == Thread.State.RUNNABLE ? LockWait.NONE : look.wait;
        ThreadView owner = views.get(wait.ownerId);
        look.watch.add(new Snapshot(
                look.task,
                view,
                look.watch.intervalNanos,
                look.runQueueNanos,
                wait,
                owner == null ? null : owner.stack,
                locks.deadlock(wait)));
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
