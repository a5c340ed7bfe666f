package dev.dwell.formats.batch;

import dev.dwell.core.BadInputException;
import dev.dwell.core.call.CallTotal;
import dev.dwell.core.request.RequestStats;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.RequestCount;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The request counts of a batch. They cover all of its time, so a range that cuts the batch takes a share of them. */
final class BatchRequests {
    /** The agent's histogram gives the middle of each bucket, which is at most this fraction of itself from the edges. */
    private static final int HALF_BUCKET = 32;

    private BatchRequests() {}

    /** @param inside the share of the batch's time that is in the range */
    static List<RequestStats> decode(Batch batch, double inside) {
        List<RequestStats> requests = new ArrayList<>();
        for (RequestCount count : inside == 0 ? List.<RequestCount>of() : batch.getRequestCountsList()) {
            requests.add(decode(count, inside));
        }
        return requests;
    }

    private static RequestStats decode(RequestCount count, double inside) {
        if (count.getLatencyNanosCount() != count.getLatencyCountsCount()
                || (count.getCount()
                                | count.getSlowCount()
                                | count.getTotalNanos()
                                | count.getErrorCount()
                                | count.getMaxNanos())
                        < 0) {
            throw new BadInputException("the batch's counts for a request are malformed");
        }
        SortedMap<Long, Long> whole = new TreeMap<>();
        for (int bucket = 0; bucket < count.getLatencyNanosCount(); bucket++) {
            whole.merge(count.getLatencyNanos(bucket), count.getLatencyCounts(bucket), Long::sum);
        }
        // Everything follows the rounded number of requests, so that the figures agree with each other.
        long taken = part(count.getCount(), inside);
        double share = taken == count.getCount() ? 1 : (double) taken / count.getCount();
        SortedMap<Long, Long> latencies = share == 1 ? whole : thinned(whole, share);
        double timeShare = share == 1 || nanos(whole) == 0 ? share : nanos(latencies) / nanos(whole);
        return new RequestStats(
                count.getName(),
                taken,
                part(count.getSlowCount(), share),
                count.hasErrorCount() ? Long.valueOf(part(count.getErrorCount(), share)) : null,
                part(count.getTotalNanos(), timeShare),
                longest(count, whole),
                latencies,
                share == 0 ? List.of() : CallTotal.merge(CallTotals.decode(count.getCallsList(), share)),
                inside == 1 ? 0 : count.getCount());
    }

    /** Rounds the running total, so that the buckets sum to the share of all and keep their shape. */
    private static SortedMap<Long, Long> thinned(SortedMap<Long, Long> histogram, double share) {
        SortedMap<Long, Long> thinned = new TreeMap<>();
        long seen = 0;
        for (Map.Entry<Long, Long> bucket : histogram.entrySet()) {
            long before = part(seen, share);
            seen += bucket.getValue();
            thinned.put(bucket.getKey(), part(seen, share) - before);
        }
        return thinned;
    }

    private static double nanos(SortedMap<Long, Long> histogram) {
        return histogram.entrySet().stream()
                .mapToDouble(bucket -> (double) bucket.getKey() * bucket.getValue())
                .sum();
    }

    /** Where the agent's own figure is missing or went out with the batch before, the top bucket's upper edge. */
    private static long longest(RequestCount count, SortedMap<Long, Long> histogram) {
        long top = histogram.isEmpty() ? 0 : histogram.lastKey();
        return count.getMaxNanos() >= top - top / HALF_BUCKET
                ? count.getMaxNanos()
                : Math.min(count.getTotalNanos(), top + top / HALF_BUCKET);
    }

    static long part(long amount, double share) {
        return share == 1 ? amount : Math.round(amount * share);
    }
}
