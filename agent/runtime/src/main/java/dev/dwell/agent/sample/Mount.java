package dev.dwell.agent.sample;

import dev.dwell.agent.request.Task;
import org.jspecify.annotations.Nullable;

/** A stretch of a carrier's time in which every sample is of one virtual thread, or of none. */
final class Mount {
    static final long NO_THREAD = 0;

    final long carrierId;
    final long threadId;
    final long from;
    final long until;

    /** A lock sample that ends in this stretch and began before this is wrong, or a hook timed it too. */
    final long locksFrom;

    /** What the thread had under way at the end, which no log of ended tasks holds yet. */
    final @Nullable Task unfinished;

    Mount(long carrierId, long threadId, long from, long until, long locksFrom, @Nullable Task unfinished) {
        this.carrierId = carrierId;
        this.threadId = threadId;
        this.from = from;
        this.until = until;
        this.locksFrom = Math.max(from, locksFrom);
        this.unfinished = unfinished;
    }
}
