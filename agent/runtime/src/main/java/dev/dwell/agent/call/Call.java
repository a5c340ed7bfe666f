package dev.dwell.agent.call;

import dev.dwell.agent.stack.Origin;
import org.jspecify.annotations.Nullable;

/** One call, from its start until its {@link CallLog} has added it. */
public class Call {
    public final CallName name;
    public final long start;

    /** The task whose thread is inside the call; 0 if no thread waits in it. */
    final int task;

    /** Null if it was not taken. */
    @Nullable
    Origin origin;

    RowLocks.@Nullable Release release;

    /** Set on the copy of a call that has not returned, whose time says nothing of how fast it can be. */
    boolean unfinished;

    /** Its place among its log's open calls, or -1. */
    int slot = -1;

    public Call(CallName name, int task, long start) {
        this.name = name;
        this.task = task;
        this.start = start;
    }

    /** Ends a call whose answer has come, though whoever brought it has not said so yet. */
    protected void endIfAnswered() {}

    /** Null leaves the one that it has. */
    public final void setOrigin(@Nullable Origin place) {
        origin = place == null ? origin : place;
    }
}
