package dev.dwell.server.query;

import dev.dwell.core.deploy.Deploy;
import dev.dwell.core.query.Question;
import dev.dwell.core.request.RequestStats;
import dev.dwell.server.source.Jvm;
import dev.dwell.server.source.StoreSource;
import dev.dwell.server.store.Selection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The latency of requests against time. A batch's requests count at its middle.
 *
 * @param from epoch milliseconds, like {@code to}
 * @param p50Ms by step, like {@code p99Ms}; null where no request ended
 * @param bands the quickest first, each twice as wide as the last
 */
record Latency(
        long from,
        long to,
        long stepMs,
        List<@Nullable Double> p50Ms,
        List<@Nullable Double> p99Ms,
        List<Band> bands,
        List<Deploy> deploys) {
    /** An agent's usual interval. Shorter steps would alternate between full and empty. */
    private static final long LEAST_STEP_MS = 10_000;

    private static final int MOST_STEPS = 120;

    /** @param counts by step */
    record Band(double fromMs, double toMs, List<Long> counts) {}

    static Latency of(StoreSource source, Question question) {
        Steps steps = Steps.of(source, question, LEAST_STEP_MS, MOST_STEPS);
        Map<Integer, SortedMap<Long, Long>> byStep = source.latencies(question, steps.fromMs(), steps.stepMs());
        List<SortedMap<Long, Long>> histograms = IntStream.range(0, steps.count())
                .mapToObj(step -> byStep.getOrDefault(step, Collections.emptySortedMap()))
                .toList();
        IntSummaryStatistics powers = histograms.stream()
                .flatMap(one -> one.keySet().stream())
                .mapToInt(Latency::power)
                .summaryStatistics();
        Selection range = source.ranges().of(question).withoutLabels();
        return new Latency(
                steps.fromMs(),
                steps.toMs(),
                steps.stepMs(),
                percentiles(histograms, 0.5),
                percentiles(histograms, 0.99),
                IntStream.rangeClosed(powers.getMin(), powers.getMax())
                        .mapToObj(power -> new Band(
                                Math.scalb(1.0, power),
                                Math.scalb(2.0, power),
                                histograms.stream()
                                        .map(one -> one.entrySet().stream()
                                                .filter(bucket -> power(bucket.getKey()) == power)
                                                .mapToLong(Map.Entry::getValue)
                                                .sum())
                                        .toList()))
                        .toList(),
                Jvm.deploys(source.jvms(range), range));
    }

    /** Of two, in milliseconds. */
    private static int power(long nanos) {
        return Math.getExponent(Math.max(nanos, 1000) / 1e6);
    }

    private static List<@Nullable Double> percentiles(List<SortedMap<Long, Long>> histograms, double share) {
        List<@Nullable Double> values = new ArrayList<>();
        histograms.forEach(one -> values.add(RequestStats.percentileMs(one, share, Long.MAX_VALUE)));
        return values;
    }
}
