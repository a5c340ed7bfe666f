package dev.dwell.server.query;

import dev.dwell.core.Note;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Question;
import dev.dwell.server.source.StoreSource;
import dev.dwell.server.store.SampleSums;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Each thread's weight against time, the heaviest first.
 *
 * @param from epoch milliseconds, like {@code to}
 * @param threadCount before the limit. Threads of one name count as one.
 */
record ThreadTimeline(
        String type,
        String unit,
        long from,
        long to,
        long stepMs,
        List<Lane> threads,
        int threadCount,
        List<Note> notes) {
    private static final int DEFAULT_LIMIT = 50;
    private static final int MOST_STEPS = 120;

    /** @param values by step */
    record Lane(String name, Number total, List<Number> values) {}

    static ThreadTimeline of(StoreSource source, Question question) {
        Steps steps = Steps.of(source, question, 0, MOST_STEPS);
        Profile profile = source.threadTimeline(question, steps.fromMs(), steps.stepMs());
        Map<String, Long> totals = new TreeMap<>();
        for (int row = 0; row < profile.size(); row++) {
            totals.merge(profile.context(row).thread(), profile.weight(row), Long::sum);
        }
        Map<String, long[]> shown = new LinkedHashMap<>();
        totals.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(question.query().limitOr(DEFAULT_LIMIT))
                .forEach(thread -> {
                    SampleSums.checkRoom((shown.size() + 1L) * steps.count());
                    shown.put(thread.getKey(), new long[steps.count()]);
                });
        for (int row = 0; row < profile.size(); row++) {
            long[] weights = shown.get(profile.context(row).thread());
            if (weights != null) {
                weights[steps.indexOf(profile.time(row))] += profile.weight(row);
            }
        }
        List<Lane> lanes = new ArrayList<>();
        shown.forEach((name, weights) -> lanes.add(new Lane(
                name,
                profile.amount(Arrays.stream(weights).sum()),
                Arrays.stream(weights).mapToObj(profile::amount).toList())));
        return new ThreadTimeline(
                profile.signal().type(),
                profile.signal().unit(),
                steps.fromMs(),
                steps.toMs(),
                steps.stepMs(),
                lanes,
                totals.size(),
                profile.provenance().notes());
    }
}
