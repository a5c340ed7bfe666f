package dev.dwell.server.source;

import dev.dwell.core.call.CallTotal;
import dev.dwell.core.request.RecordedRequests;
import dev.dwell.core.request.RequestStats;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Sql;
import dev.dwell.server.store.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Reads request counts. The store adds up the intervals that are wholly in the range, and gives the few others singly.
 *
 * @param key the column to keep apart: service or instance
 */
record RequestRows(List<Slice> slices, String key) {
    /** @param detailed with latencies and calls */
    Map<String, List<RequestStats>> endpoints(boolean detailed) {
        Map<String, Map<String, RequestStats>> sums = new HashMap<>();
        for (Slice slice : slices) {
            Map<List<Object>, SortedMap<Long, Long>> latencies = detailed ? latencies(slice) : Map.of();
            Map<List<Object>, List<CallTotal>> calls = detailed ? calls(slice) : Map.of();
            Sql select = slice.selectByCut(key + """
                    , request, min(start_nanos), max(end_nanos), sum(requests), sum(slow), max(has_errors), sum(errors),
                    sum(total_nanos), max(max_nanos)""");
            slice.query(slice.from(select, Table.REQUESTS).add("GROUP BY ALL"), row -> {
                long cut = row.number();
                String owner = row.text();
                String name = row.text();
                double share = slice.range().nanos().share(row.number(), row.number());
                long count = row.number();
                long slow = row.number();
                boolean hasErrors = row.number() != 0;
                Long errors = row.number();
                List<Object> id = List.of(cut, owner, name);
                RequestStats stats = new RequestStats(
                        name,
                        count,
                        slow,
                        hasErrors ? errors : null,
                        row.number(),
                        row.number(),
                        latencies.getOrDefault(id, Collections.emptySortedMap()),
                        CallTotal.merge(calls.getOrDefault(id, List.of())),
                        0);
                if (share > 0) {
                    Map<String, RequestStats> own = sums.computeIfAbsent(owner, added -> new TreeMap<>());
                    own.merge(name, stats.cut(share), RequestStats::plus);
                    SampleSums.checkRoom(50L * own.size());
                }
            });
        }
        Map<String, List<RequestStats>> lists = new HashMap<>();
        sums.forEach((owner, own) -> lists.put(owner, List.copyOf(own.values())));
        return lists;
    }

    private Map<List<Object>, SortedMap<Long, Long>> latencies(Slice slice) {
        Map<List<Object>, SortedMap<Long, Long>> found = new HashMap<>();
        Sql select = slice.selectByCut(key + ", request, latency_nanos, sum(latency_counts)");
        String buckets = slice.store().unnest(Table.REQUESTS, "latency_nanos", "latency_counts");
        slice.query(slice.from(select, buckets, false).add("GROUP BY ALL"), row -> {
            found.computeIfAbsent(List.of(row.number(), row.text(), row.text()), added -> new TreeMap<>())
                    .merge(row.number(), row.number(), Long::sum);
            SampleSums.checkRoom(30L * found.size());
        });
        return found;
    }

    /** By the step of each interval's middle, or of the nearest time in the range. */
    Map<Integer, SortedMap<Long, Long>> latencies(@Nullable String request, long originMs, long stepMs) {
        Map<Integer, SortedMap<Long, Long>> found = new HashMap<>();
        for (Slice slice : slices) {
            Sql select = new Sql(
                    "SELECT intDiv(greatest(least(intDiv(start_ms + end_ms, 2), ?) - ?, 0), ?), latency_nanos, sum(latency_counts)",
                    slice.range().toMs() - 1,
                    originMs,
                    stepMs);
            slice.query(
                    slice.from(select, slice.store().unnest(Table.REQUESTS, "latency_nanos", "latency_counts"), false)
                            .andEquals("request", request)
                            .add("GROUP BY ALL"),
                    row -> found.computeIfAbsent((int) row.number(), added -> new TreeMap<>())
                            .merge(row.number(), row.number(), Long::sum));
        }
        return found;
    }

    private Map<List<Object>, List<CallTotal>> calls(Slice slice) {
        Map<List<Object>, List<CallTotal>> found = new HashMap<>();
        AtomicLong rows = new AtomicLong();
        Sql select = slice.selectByCut(key + """
                , request, kind, name, sum(calls), sum(total_nanos), max(max_nanos), sum(errors), caller, sum(requests),
                sum(row_lock_nanos), row_lock_holder""");
        slice.query(slice.from(select, Table.CALLS).add("GROUP BY ALL"), row -> {
            found.computeIfAbsent(List.of(row.number(), row.text(), row.text()), added -> new ArrayList<>())
                    .add(new CallTotal(
                            row.text(),
                            row.text(),
                            row.number(),
                            row.number(),
                            row.number(),
                            row.number(),
                            orNull(row.text()),
                            row.number(),
                            row.number(),
                            orNull(row.text())));
            SampleSums.checkRoom(5 * rows.incrementAndGet());
        });
        // The heaviest row of a call names its caller.
        found.values().forEach(own -> own.sort(CallTotal.HEAVIEST_FIRST));
        return found;
    }

    Map<String, RecordedRequests> recorded() {
        Map<String, RecordedRequests> sums = new HashMap<>();
        for (Slice slice : slices) {
            Sql all = new Sql("SELECT " + key + ", sum(recorded_requests)");
            slice.query(
                    slice.from(all, Table.INTERVALS).add("GROUP BY ALL"),
                    row -> sums.merge(
                            row.text(), new RecordedRequests(Map.of(), row.number()), RecordedRequests::plus));
            Sql byType = new Sql("SELECT " + key + ", types, sum(type_requests)");
            slice.query(
                    slice.from(byType, slice.store().unnest(Table.INTERVALS, "types", "type_requests"), false)
                            .add("GROUP BY ALL"),
                    row -> sums.merge(
                            row.text(),
                            new RecordedRequests(Map.of(row.text(), row.number()), 0),
                            RecordedRequests::plus));
        }
        return sums;
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
