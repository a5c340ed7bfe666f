package dev.dwell.agent.request;

import org.jspecify.annotations.Nullable;

/** A call to another service that has returned. Calls form a list, newest first. */
public final class Call {
    public final String name;
    public final long start;
    public final long end;
    public final @Nullable Call older;
    final int count;

    Call(String name, long start, long end, @Nullable Call older) {
        this.name = name;
        this.start = start;
        this.end = end;
        this.older = older;
        this.count = older == null ? 1 : older.count + 1;
    }
}
