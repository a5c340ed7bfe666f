package dev.dwell.core.resources;

import dev.dwell.core.slow.ThreadSample;
import java.util.List;
import java.util.stream.Stream;

/**
 * A time for which an event loop served nothing but one piece of work.
 *
 * @param cpuNanos how long the thread ran meanwhile; negative if unknown
 * @param runQueueNanos how long it waited for a CPU; 0 if unknown
 */
public record LoopBlock(
        String thread,
        long startNanos,
        long durationNanos,
        long cpuNanos,
        long runQueueNanos,
        List<ThreadSample> samples) {
    /** With its continuation in the next batch. */
    public LoopBlock plus(LoopBlock rest) {
        return new LoopBlock(
                thread,
                startNanos,
                durationNanos + rest.durationNanos,
                cpuNanos < 0 || rest.cpuNanos < 0 ? -1 : cpuNanos + rest.cpuNanos,
                runQueueNanos + rest.runQueueNanos,
                Stream.concat(samples.stream(), rest.samples.stream()).toList());
    }
}
