package dev.dwell.agent.slow;

import dev.dwell.agent.stack.CallStack;
import org.jspecify.annotations.Nullable;

/** What one thread was doing at one moment. */
final class ThreadView {
    /** Null if it was not read. */
    final @Nullable CallStack stack;

    final Thread.State state;

    /** The thread's CPU clock just before the stack was read; -1 if it has none. */
    final long cpuNanos;

    final long time;

    ThreadView(@Nullable CallStack stack, Thread.State state, long cpuNanos, long time) {
        this.stack = stack;
        this.state = state;
        this.cpuNanos = cpuNanos;
        this.time = time;
    }
}
