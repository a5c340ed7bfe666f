package dev.dwell.server.query;

import dev.dwell.core.Note;
import dev.dwell.core.query.TimeBound;
import dev.dwell.core.request.Counted;
import dev.dwell.core.request.HookReport;
import dev.dwell.core.request.RequestStats;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.batch.BatchDecoder;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.server.store.InstanceActivity;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Store;
import dev.dwell.server.store.StoredPart;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What the agents counted of a service's requests, fast and slow. */
record RequestQueries(Store store) {
    static final Note NOT_BY_LABEL = new Note(
            "no-match",
            "Requests were counted, but by no JVM with these labels. Counts are not kept by a request's own labels.");

    private static final HookReport AT_WORK = HookReport.without(HookReport.Source.AGENT);

    /** How long after a range a batch that overlaps it is looked for. */
    private static final long LONGEST_BATCH_MS = 600_000;

    /**
     * Each endpoint's counts, from the instances that have the question's labels. Counts are kept for whole batches, so
     * a range that cuts a batch takes its share of them.
     */
    List<RequestStats> endpoints(Question question) {
        Selection range = question.selection();
        Map<String, RequestStats> sums = new TreeMap<>();
        AtomicLong calls = new AtomicLong();
        store.parts(overlapping(question), StoredPart.REQUESTS, batch -> {
            if (batch.getStartUnixNanos() / 1_000_000 < range.toMs()) {
                for (RequestStats stats : inRange(batch, range)) {
                    RequestStats before = sums.get(stats.name());
                    RequestStats after = before == null ? stats : before.plus(stats);
                    sums.put(stats.name(), after);
                    calls.addAndGet(after.calls().size()
                            - (before == null ? 0 : before.calls().size()));
                }
                SampleSums.checkRoom(50L * sums.size() + 5 * calls.get());
            }
        });
        return List.copyOf(sums.values());
    }

    /**
     * Each service's requests, from the sums that the store keeps and a share of the few batches that the range cuts.
     *
     * @param instances the store's, for the same range
     */
    Map<String, Counted> byService(Selection range, List<InstanceActivity> instances) {
        Map<String, Counted> sums = new HashMap<>();
        for (InstanceActivity one : instances) {
            sums.merge(
                    one.service(),
                    new Counted(one.requests(), one.requests(), one.slowRequests(), 0, AT_WORK),
                    Counted::plus);
        }
        store.cutRequestCounts(
                range,
                batch -> sums.merge(
                        batch.getService(), Counted.of(inRange(batch, range), null, AT_WORK), Counted::plus));
        return sums;
    }

    /** Null if the question's labels rule out every JVM that counted requests. */
    @Nullable
    Counted counted(Question question) {
        Selection range = question.selection();
        Counted sums = question.request().isEmpty()
                ? byService(range, store.instances(range)).get(range.service())
                : null;
        return sums != null && sums.all() > 0 ? sums : counted(question, endpoints(question));
    }

    /** The agents' hooks are looked up only if they have something to explain. */
    @Nullable
    Counted counted(Question question, List<RequestStats> endpoints) {
        boolean any = RequestStats.operations(endpoints, null) > 0;
        Selection all = question.selection().withoutLabels();
        if (!any
                && !question.selection().labels().isEmpty()
                && byService(all, store.instances(all)).values().stream().anyMatch(sums -> sums.all() > 0)) {
            return null;
        }
        return Counted.of(endpoints, question.query().request(), any ? AT_WORK : hooks(question));
    }

    private static List<RequestStats> inRange(Batch batch, Selection range) {
        ReadOptions options = ReadOptions.SUMS.withRange(
                new TimeBound(range.fromMs() * 1_000_000, false), new TimeBound(range.toMs() * 1_000_000, false));
        return BatchDecoder.decode(batch, options).requests();
    }

    private HookReport hooks(Question question) {
        Selection range = question.selection();
        if (store.instances(range).isEmpty() && store.tallies(range).isEmpty()) {
            return HookReport.without(HookReport.Source.NO_DATA);
        }
        return store.latestStatus(overlapping(question).withoutLabels()).stream()
                .map(BatchDecoder::hooks)
                .reduce(HookReport.FOREIGN, HookReport::plus);
    }

    private static Selection overlapping(Question question) {
        Selection range = question.selection();
        return new Selection(question.service(), range.fromMs(), range.toMs() + LONGEST_BATCH_MS, range.labels());
    }
}
