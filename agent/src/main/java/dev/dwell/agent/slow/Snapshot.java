package dev.dwell.agent.slow;

import dev.dwell.agent.request.Task;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One look at one task's thread. */
final class Snapshot {
    private static final int OWN_BYTES = 160;

    final Task task;
    final ThreadView view;
    final long intervalNanos;

    /** -1 if unknown. */
    final long runQueueNanos;

    final String lockClass;
    final String ownerName;
    final @Nullable CallStack ownerStack;
    final List<String> deadlock;

    Snapshot(
            Task task,
            ThreadView view,
            long intervalNanos,
            long runQueueNanos,
            LockWait wait,
            @Nullable CallStack ownerStack,
            List<String> deadlock) {
        this.task = task;
        this.view = view;
        this.intervalNanos = intervalNanos;
        this.runQueueNanos = runQueueNanos;
        this.lockClass = wait.lockClass;
        this.ownerName = wait.ownerName;
        this.ownerStack = ownerStack;
        this.deadlock = deadlock;
    }

    /** Roughly the memory that this adds to the snapshot before it, with which it may share its stacks. */
    @SuppressWarnings("ReferenceEquality")
    long bytesAfter(@Nullable Snapshot previous) {
        long frames = previous != null && previous.view.stack == view.stack ? 0 : view.stack.frames.length;
        if (ownerStack != null && (previous == null || previous.ownerStack != ownerStack)) {
            frames += ownerStack.frames.length;
        }
        return OWN_BYTES + 4 * frames;
    }
}
