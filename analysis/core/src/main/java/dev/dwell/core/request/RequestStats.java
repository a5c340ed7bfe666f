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

    /**
     * What a time range that cuts a batch takes of its counts. Everything follows the rounded number of requests, so that
     * the figures agree with each other.
     *
     * @param inside the share of the batch's time that is in the range
     */
    public RequestStats cut(double inside) {
        if (inside == 1) {
            return this;
        }
        long taken = Math.round(count * inside);
        double share = taken == count ? 1 : (double) taken / count;
        SortedMap<Long, Long> thinned = thinned(share);
        double timeShare = nanos(latencies) == 0 ? share : nanos(thinned) / nanos(latencies);
        return new RequestStats(
                name,
                taken,
                Math.round(slowCount * share),
                errors == null ? null : Long.valueOf(Math.round(errors * share)),
                Math.round(totalNanos * timeShare),
                maxNanos,
                thinned,
                share == 0
                        ? List.of()
                        : calls.stream().map(call -> call.times(share)).toList(),
                count);
    }

    /** Rounds the running total, so that the buckets sum to the share of all and keep their shape. */
    private SortedMap<Long, Long> thinned(double share) {
        SortedMap<Long, Long> thinned = new TreeMap<>();
        long seen = 0;
        for (Map.Entry<Long, Long> bucket : latencies.entrySet()) {
            long before = Math.round(seen * share);
            seen += bucket.getValue();
            thinned.put(bucket.getKey(), Math.round(seen * share) - before);
        }
        return thinned;
    }

    private static double nanos(SortedMap<Long, Long> histogram) {
        return histogram.entrySet().stream()
                .mapToDouble(bucket -> (double) bucket.getKey() * bucket.getValue())
                .sum();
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
        return percentileMs(latencies, share, maxNanos);
    }

    public static @Nullable Double percentileMs(SortedMap<Long, Long> latencies, double share, long maxNanos) {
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
