package dev.dwell.agent.slow;

import dev.dwell.agent.request.Task;
import dev.dwell.agent.stack.CallStack;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One look at one task's thread. */
final class Snapshot {
    private static final int OWN_BYTES = 200;

    final Task task;
    final ThreadView view;
    final long intervalNanos;

    /** -1 if unknown. */
    final long runQueueNanos;

    final LockWait wait;
    final List<String> deadlock;

    /** Null where the pause budget did not allow reading it, until a late stack is found. */
    @Nullable
    CallStack stack;

    @Nullable
    CallStack ownerStack;

    Snapshot(Task task, ThreadView view, long intervalNanos, long runQueueNanos, LockWait wait, List<String> deadlock) {
        this.task = task;
        this.view = view;
        this.intervalNanos = intervalNanos;
        this.runQueueNanos = runQueueNanos;
        this.wait = wait;
        this.deadlock = deadlock;
        this.stack = view.stack;
    }

    /** Roughly the memory that this adds to the snapshot before it, with which it may share its stacks. */
    long bytesAfter(@Nullable Snapshot previous) {
        return OWN_BYTES
                + bytesOf(stack, previous == null ? null : previous.stack)
                + bytesOf(ownerStack, previous == null ? null : previous.ownerStack);
    }

    private static long bytesOf(@Nullable CallStack stack, @Nullable CallStack shared) {
        return stack == null || stack == shared ? 0 : stack.bytes();
    }
}
