package dev.dwell.core.slow;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A slow request as a list shows it.
 *
 * @param tail whether it was under the threshold, and kept as one of its endpoint's outliers
 * @param cause the largest part of the breakdown
 * @param culprit the application frame nearest the leaf that holds most of that part; for a queue with no such frame,
 *     the one that it waited behind
 * @param breakdown milliseconds by {@link Part#key}; they sum to the duration
 * @param deadlock the threads of the deadlock that it is caught in
 * @param calls the heaviest first
 * @param dominantCall the call that held it up longest; null if that is minor
 * @param queues the longest first; they sum to the breakdown's time in queues
 */
public record SlowSummary(
        String id,
        String service,
        String instance,
        String name,
        @Nullable String traceId,
        @Nullable String spanId,
        Map<String, String> labels,
        Instant start,
        double durationMs,
        double thresholdMs,
        boolean finished,
        boolean tail,
        @Nullable String status,
        boolean failed,
        String cause,
        @Nullable String culprit,
        Map<String, Double> breakdown,
        List<String> deadlock,
        List<CallSummary> calls,
        @Nullable CallSummary dominantCall,
        List<QueueWait> queues) {
    /** An older server's answer has no calls or queues. */
    public SlowSummary {
        calls = Objects.requireNonNullElse(calls, List.of());
        queues = Objects.requireNonNullElse(queues, List.of());
    }

    SlowSummary withHeaviestCalls(int most) {
        return new SlowSummary(
                id,
                service,
                instance,
                name,
                traceId,
                spanId,
                labels,
                start,
                durationMs,
                thresholdMs,
                finished,
                tail,
                status,
                failed,
                cause,
                culprit,
                breakdown,
                deadlock,
                calls.stream().limit(most).toList(),
                dominantCall,
                queues);
    }
}
