package dev.dwell.core.slow;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A slow request as a list shows it.
 *
 * @param cause the largest part of the breakdown
 * @param culprit the application frame nearest the leaf that holds most of that part
 * @param breakdown milliseconds by {@link Part#key}; they sum to the duration
 * @param deadlock the threads of the deadlock that it is caught in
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
        String cause,
        @Nullable String culprit,
        Map<String, Double> breakdown,
        List<String> deadlock) {}
