package dev.dwell.agent.slow;

import dev.dwell.agent.request.Task;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out where a task came from when the hand-over itself was not seen, as with OpenTelemetry's context. A task
 * that waits for a future while another task of its request starts is taken to have handed that one over.
 */
final class Handovers {
    private static final int MAX_WAITS = 64;

    private final Deque<Wait> waits = new ArrayDeque<>();

    /** Snapshots must come in order of time. */
    void observe(Snapshot snapshot) {
        ThreadView view = snapshot.view;
        CallStack stack = snapshot.stack;
        if (view.state == Thread.State.RUNNABLE || stack == null || !stack.awaitsResult()) {
            return;
        }
        for (Wait wait : waits) {
            if (wait.task == snapshot.task
                    && view.time - wait.to <= snapshot.intervalNanos
                    && Arrays.equals(wait.stack.frames, stack.frames)) {
                wait.to = view.time + snapshot.intervalNanos;
                return;
            }
        }
        waits.add(new Wait(snapshot, stack));
        if (waits.size() > MAX_WAITS) {
            waits.remove();
        }
    }

    /** Null if no other task of the request was running when this one started. */
    @Nullable
    Origin originOf(Task task, List<Task> all) {
        Wait best = null;
        for (Wait wait : waits) {
            boolean overlaps = wait.to >= task.start() && (task.end() == 0 || wait.from <= task.end());
            if (overlaps && ranAtStartOf(wait.task, task) && (best == null || wait.isBetterThan(best, task))) {
                best = wait;
            }
        }
        if (best != null) {
            return new Origin(best.task, submitted(task, best, all), best.stack);
        }
        return all.stream()
                .filter(other -> ranAtStartOf(other, task))
                .findFirst()
                .map(parent -> new Origin(parent, 0, null))
                .orElse(null);
    }

    /** A callback also starts at the end of a wait, without having been queued: so this wants a sign of a backlog. */
    private static long submitted(Task task, Wait wait, List<Task> all) {
        if (!wait.stack.awaitsTask() && !task.foundThreadBusy()) {
            return 0;
        }
        long since = Math.max(wait.from, wait.task.start());
        for (Task other : all) {
            if (other.end() != 0 && other.end() <= task.start()) {
                since = Math.max(since, other.end());
            }
        }
        return since < task.start() ? since : 0;
    }

    private static boolean ranAtStartOf(Task parent, Task task) {
        return parent.start() != 0
                && parent.start() < task.start()
                && (parent.end() == 0 || parent.end() > task.start());
    }

    /** Where a task came from. */
    static final class Origin {
        final Task parent;

        /** 0 if unknown. */
        final long submitted;

        final @Nullable CallStack stack;

        Origin(Task parent, long submitted, @Nullable CallStack stack) {
            this.parent = parent;
            this.submitted = submitted;
            this.stack = stack;
        }
    }

    /** A run of snapshots of one task at one future, widened by an interval on both sides. */
    private static final class Wait {
        final Task task;
        final CallStack stack;
        final long from;
        long to;

        Wait(Snapshot first, CallStack stack) {
            task = first.task;
            this.stack = stack;
            from = first.view.time - first.intervalNanos;
            to = first.view.time + first.intervalNanos;
        }

        /** The innermost waiter wins; of one waiter's waits, the one that covers most of the child. */
        boolean isBetterThan(Wait other, Task child) {
            return task == other.task ? overlap(child) > other.overlap(child) : task.start() > other.task.start();
        }

        private long overlap(Task child) {
            return Math.min(to, child.end() == 0 ? to : child.end()) - Math.max(from, child.start());
        }
    }
}
