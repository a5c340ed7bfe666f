package dev.dwell.core.slow;

import org.jspecify.annotations.Nullable;

/**
 * A piece of a request's elapsed time, on the one thread that the request was waiting for. Segments never overlap.
 *
 * @param stack the logical stack: the thread's own under the place that handed the work over
 * @param snapshot the snapshot that saw it, if one did
 */
record Segment(
        long start,
        long end,
        Part part,
        String thread,
        @Nullable CallPath stack,
        SlowRequest.@Nullable Snapshot snapshot) {
    long nanos() {
        return end - start;
    }

    Segment slice(long from, long to, Part as) {
        return new Segment(from, to, as, thread, stack, snapshot);
    }
}
