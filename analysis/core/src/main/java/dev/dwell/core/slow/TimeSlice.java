package dev.dwell.core.slow;

import org.jspecify.annotations.Nullable;

/**
 * A piece of a request's elapsed time, on the one thread that the request was waiting for. Segments never overlap.
 *
 * @param stack the logical stack: the thread's own under the place that handed the work over
 * @param snapshot the snapshot that saw it, if one did
 * @param call the call that the request was waiting for, or {@link TimedCalls#NONE}
 * @param queued for {@link Part#QUEUED}, the task that waited
 */
record TimeSlice(
        long start,
        long end,
        Part part,
        String thread,
        @Nullable CallPath stack,
        SlowRequest.@Nullable Snapshot snapshot,
        int call,
        SlowRequest.@Nullable Task queued) {
    TimeSlice(
            long start,
            long end,
            Part part,
            String thread,
            @Nullable CallPath stack,
            SlowRequest.@Nullable Snapshot snapshot,
            int call) {
        this(start, end, part, thread, stack, snapshot, call, null);
    }

    /** Time that no snapshot saw and no call accounts for. */
    TimeSlice(long start, long end, Part part, String thread, @Nullable CallPath stack) {
        this(start, end, part, thread, stack, null, TimedCalls.NONE);
    }

    long nanos() {
        return end - start;
    }

    TimeSlice slice(long from, long to, Part as) {
        return new TimeSlice(from, to, as, thread, stack, snapshot, call);
    }

    /** Whether its part is known from a clock, and not from what a snapshot happened to see. */
    boolean isTimed() {
        return snapshot == null
                || part == Part.GC
                || (call != TimedCalls.NONE && (part == Part.IO || part == Part.WAIT));
    }
}
