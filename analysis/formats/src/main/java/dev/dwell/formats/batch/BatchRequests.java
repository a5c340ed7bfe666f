package dev.dwell.formats.batch;

import dev.dwell.core.BadInputException;
import dev.dwell.core.call.CallTotal;
import dev.dwell.core.request.RequestStats;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.RequestCount;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The request counts of a batch. */
final class BatchRequests {
    /** The agent's histogram gives the middle of each bucket, which is at most this fraction of itself from the edges. */
    private static final int HALF_BUCKET = 32;

    private BatchRequests() {}

    /** @param inside the share of the batch's time that is in the range */
    static List<RequestStats> decode(Batch batch, double inside) {
        List<RequestStats> requests = new ArrayList<>();
        for (RequestCount count : inside == 0 ? List.<RequestCount>of() : batch.getRequestCountsList()) {
            requests.add(decode(count).cut(inside));
        }
        return requests;
    }

    private static RequestStats decode(RequestCount count) {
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
        return new RequestStats(
                count.getName(),
                count.getCount(),
                count.getSlowCount(),
                count.hasErrorCount() ? Long.valueOf(count.getErrorCount()) : null,
                count.getTotalNanos(),
                longest(count, whole),
                whole,
                CallTotal.merge(CallTotals.decode(count.getCallsList())),
                0);
    }

    /** Where the agent's own figure is missing or went out with the batch before, the top bucket's upper edge. */
    private static long longest(RequestCount count, SortedMap<Long, Long> histogram) {
        long top = histogram.isEmpty() ? 0 : histogram.lastKey();
        return count.getMaxNanos() >= top - top / HALF_BUCKET
                ? count.getMaxNanos()
                : Math.min(count.getTotalNanos(), top + top / HALF_BUCKET);
    }
}
