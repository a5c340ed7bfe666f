package dev.dwell.core.request;

import dev.dwell.core.call.CallTotal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one name that ended in some period.
 *
 * @param errors how many failed; null if the agent does not tell
 * @param maxNanos no request took longer
 * @param latencies how many requests took about each number of nanoseconds
 * @param cutCount the requests in the batches that a time range cut, and of which a share was taken
 */
public record RequestStats(
        String name,
        long count,
        long slowCount,
        @Nullable Long errors,
        long totalNanos,
        long maxNanos,
        SortedMap<Long, Long> latencies,
        List<CallTotal> calls,
        long cutCount) {
    public RequestStats plus(RequestStats other) {
        SortedMap<Long, Long> both = new TreeMap<>(latencies);
        other.latencies.forEach((nanos, requests) -> both.merge(nanos, requests, Long::sum));
        return new RequestStats(
                name,
                count + other.count,
                slowCount + other.slowCount,
                errors == null ? other.errors : other.errors == null ? errors : Long.valueOf(errors + other.errors),
                totalNanos + other.totalNanos,
                Math.max(maxNanos, other.maxNanos),
                both,
                CallTotal.merge(
                        Stream.concat(calls.stream(), other.calls.stream()).toList()),
                cutCount + other.cutCount);
    }

    RequestStats named(String other) {
        return new RequestStats(other, count, slowCount, errors, totalNanos, maxNanos, latencies, calls, cutCount);
    }

    /** Those of one endpoint, or with null all. */
    public static List<RequestStats> only(Collection<RequestStats> parts, @Nullable String request) {
        return parts.stream()
                .filter(part -> request == null || request.equals(part.name))
                .toList();
    }

    /** One entry for each name. */
    public static List<RequestStats> byName(Collection<RequestStats> parts) {
        Map<String, RequestStats> sums = new TreeMap<>();
        for (RequestStats part : parts) {
            sums.merge(part.name, part, RequestStats::plus);
        }
        return List.copyOf(sums.values());
    }

    /**
     * The number of requests that a query's samples belong to, or 0 if that is unknown. Counts are kept by name alone, so
     * they are unknown under a filter by trace or by a request's own label.
     */
    public static long operations(Collection<RequestStats> parts, @Nullable String request) {
        long operations = 0;
        for (RequestStats part : parts) {
            operations += request == null || request.equals(part.name) ? part.count : 0;
        }
        return operations;
    }

    /** The least latency that this share of the requests did not exceed; null without a histogram. */
    public @Nullable Double percentileMs(double share) {
        double rank =
                share * latencies.values().stream().mapToLong(Long::longValue).sum();
        long seen = 0;
        for (Map.Entry<Long, Long> bucket : latencies.entrySet()) {
            seen += bucket.getValue();
            if (seen > 0 && seen >= rank) {
                return Math.min(bucket.getKey(), maxNanos) / 1e6;
            }
        }
        return null;
    }
}
