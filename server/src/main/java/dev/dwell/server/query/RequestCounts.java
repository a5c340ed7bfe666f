package dev.dwell.server.query;

import dev.dwell.core.query.TimeBound;
import dev.dwell.core.request.Counted;
import dev.dwell.core.request.Hooks;
import dev.dwell.core.request.RequestStats;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.batch.BatchDecoder;
import dev.dwell.server.store.BatchPart;
import dev.dwell.server.store.InstanceActivity;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Store;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** What the agents counted of a service's requests, fast and slow. */
record RequestCounts(Store store) {
    /** How long after a range a batch that overlaps it is looked for. */
    private static final long LONGEST_BATCH_MS = 600_000;

    /**
     * Each endpoint's counts, from the instances that have the question's labels. Counts are kept for whole batches, so
     * a range that cuts a batch takes its share of them.
     */
    List<RequestStats> endpoints(Question question) {
        Selection range = question.selection();
        ReadOptions inRange = ReadOptions.SUMS.withRange(
                new TimeBound(range.fromMs() * 1_000_000, false), new TimeBound(range.toMs() * 1_000_000, false));
        Map<String, RequestStats> sums = new TreeMap<>();
        AtomicLong calls = new AtomicLong();
        store.parts(overlapping(question), BatchPart.REQUESTS, batch -> {
            if (batch.getStartUnixNanos() / 1_000_000 < range.toMs()) {
                for (RequestStats stats : BatchDecoder.decode(batch, inRange).requests()) {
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

    /** Where it can, this takes the sums of whole batches that the store keeps, and decodes none. */
    Counted counted(Question question) {
        if (question.request().isEmpty()) {
            List<InstanceActivity> instances = store.instances(question.selection());
            long requests =
                    instances.stream().mapToLong(InstanceActivity::requests).sum();
            if (requests > 0) {
                long slow = instances.stream()
                        .mapToLong(InstanceActivity::slowRequests)
                        .sum();
                return new Counted(requests, requests, slow, Hooks.without(Hooks.Source.AGENT));
            }
        }
        return counted(question, endpoints(question));
    }

    /** The agents' hooks are looked up only if they have something to explain. */
    Counted counted(Question question, List<RequestStats> endpoints) {
        Hooks hooks =
                RequestStats.operations(endpoints, null) > 0 ? Hooks.without(Hooks.Source.AGENT) : hooks(question);
        return Counted.of(endpoints, question.query().request(), hooks);
    }

    private Hooks hooks(Question question) {
        Selection range = question.selection();
        if (store.instances(range).isEmpty() && store.tallies(range).isEmpty()) {
            return Hooks.without(Hooks.Source.NO_DATA);
        }
        return store.latestStatus(overlapping(question).withoutLabels()).stream()
                .map(BatchDecoder::hooks)
                .reduce(Hooks.FOREIGN, Hooks::plus);
    }

    private static Selection overlapping(Question question) {
        Selection range = question.selection();
        return new Selection(question.service(), range.fromMs(), range.toMs() + LONGEST_BATCH_MS, range.labels());
    }
}
