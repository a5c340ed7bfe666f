package dev.dwell.agent.request;

import dev.dwell.agent.call.Call;
import dev.dwell.agent.stack.Origin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** One request's tasks, for the watchdog to walk. Any thread may add one, and none waits for another. */
public final class TaskList {
    static final int MAX_TASKS = 1024;
    private static final int TASK_BYTES = 100;

    private static final AtomicReferenceFieldUpdater<TaskList, Task> NEWEST =
            AtomicReferenceFieldUpdater.newUpdater(TaskList.class, Task.class, "newest");

    private volatile @Nullable Task newest;
    private boolean leftOut;
    private long negligibleNanos;

    /** Called before any other thread can see the list. */
    void startWith(Task first) {
        first.id = 1;
        first.listLength = 1;
        NEWEST.lazySet(this, first);
    }

    /** Reactive code makes thousands of tasks, nearly all negligible. Those are dropped as the next is added. */
    void add(Task task) {
        while (true) {
            Task head = newest;
            Task kept = head;
            while (kept != null && kept.isNegligible()) {
                negligibleNanos += kept.end() - kept.start();
                kept.leaveUnlisted();
                kept = kept.older;
            }
            task.older = kept;
            task.listLength = kept == null ? 1 : kept.listLength + 1;
            task.id = head == null ? 1 : head.id + 1;
            if (task.listLength > MAX_TASKS) {
                task.older = null;
                task.id = 0;
                leftOut = true;
                task.leaveUnlisted();
                return;
            }
            if (NEWEST.compareAndSet(this, head, task)) {
                return;
            }
        }
    }

    /** Oldest first. */
    List<Task> toList() {
        List<Task> list = new ArrayList<>();
        for (Task task = newest; task != null; task = task.older) {
            if (!task.withdrawn) {
                list.add(task);
            }
        }
        Collections.reverse(list);
        return list;
    }

    /** Whether the tasks that it left out amount to little of this much time. */
    public boolean isComplete(long durationNanos) {
        return !leftOut && negligibleNanos < durationNanos / 10;
    }

    /** Whether it is full, or has been given several times as many tasks as it can hold. */
    public boolean isOverrun() {
        Task last = newest;
        return leftOut || (last != null && last.id > 4 * MAX_TASKS);
    }

    /** Whether a living thread is working for it now. */
    public boolean isOnAThread() {
        for (Task task = newest; task != null; task = task.older) {
            if (task.isRunning()
                    && task.lane().current() == task
                    && task.lane().thread.isAlive()) {
                return true;
            }
        }
        return false;
    }

    /** Besides its stack traces. */
    long estimateBytes() {
        Task last = newest;
        return last == null ? 0 : (long) last.listLength * TASK_BYTES;
    }

    long originBytes() {
        long bytes = 0;
        for (Task task = newest; task != null; task = task.older) {
            Origin origin = task.origin;
            bytes += origin == null || origin instanceof Place.SharedOrigin ? 0 : origin.bytes();
        }
        return bytes;
    }

    /** The calls that its tasks' threads are inside. */
    public List<Call> callsOnThreads() {
        List<Call> inside = new ArrayList<>();
        for (Task task = newest; task != null; task = task.older) {
            OpenCall call = task.call;
            if (call != null && call.holdsThread()) {
                inside.add(call);
            }
        }
        return inside;
    }

    /** Those that a place took stay, for stacking samples. Their rate is bounded. */
    void forgetOrigins() {
        for (Task task = newest; task != null; task = task.older) {
            task.origin = task.origin instanceof Place.SharedOrigin ? task.origin : null;
        }
    }

    /** Unlinks the tasks, so that one in the task log does not keep the others alive. */
    void clear() {
        Task task = newest;
        leftOut = isOverrun();
        NEWEST.lazySet(this, null);
        while (task != null) {
            Task older = task.older;
            task.older = null;
            task = older;
        }
    }
}
