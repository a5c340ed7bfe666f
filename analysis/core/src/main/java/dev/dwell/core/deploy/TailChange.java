package dev.dwell.core.deploy;

import dev.dwell.core.slow.CallSummary;
import dev.dwell.core.slow.SlowSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What is new among an endpoint's slowest requests.
 *
 * @param fromMs the latency from which there are now far more requests; null if there is none
 * @param share of the later side's requests, those that take so long
 * @param causes those that the earlier side's slow requests and tail samples did not have, the commonest first
 */
public record TailChange(@Nullable Double fromMs, double share, List<NewCause> causes) {
    private static final long SHORTEST_NANOS = 20_000_000;
    private static final double LEAST_SHARE = 0.01;
    private static final int MAX_CAUSES = 5;

    /** @param kept how many such requests were kept, which may be few of all */
    public record NewCause(
            String cause,
            @Nullable String culprit,
            @Nullable String call,
            int kept,
            double medianMs,
            String exampleId) {}

    static TailChange of(List<EndpointRun> before, List<EndpointRun> after) {
        if (before.isEmpty() || after.isEmpty()) {
            return new TailChange(null, 0, List.of());
        }
        long requests = after.stream().mapToLong(run -> run.stats().count()).sum();
        List<Long> latencies = after.stream()
                .flatMap(run -> run.stats().latencies().tailMap(SHORTEST_NANOS).keySet().stream())
                .distinct()
                .sorted()
                .toList();
        for (long nanos : latencies) {
            double share =
                    (double) after.stream().mapToLong(run -> run.from(nanos)).sum() / requests;
            if (share >= LEAST_SHARE && isNew(nanos, before, after)) {
                return new TailChange(nanos / 1e6, share, causes(before, after));
            }
        }
        return new TailChange(null, 0, causes(before, after));
    }

    /** Whether most later runs have three times as many such requests as the earlier ones would if they were half as fast. */
    private static boolean isNew(long nanos, List<EndpointRun> before, List<EndpointRun> after) {
        double earlier =
                (1.0 + before.stream().mapToLong(run -> run.from(nanos / 2)).sum())
                        / before.stream().mapToLong(run -> run.stats().count()).sum();
        return 2
                        * after.stream()
                                .filter(run -> {
                                    double expected = earlier * run.stats().count();
                                    return run.from(nanos) >= 3 * expected + 2;
                                })
                                .count()
                > after.size();
    }

    private static List<NewCause> causes(List<EndpointRun> before, List<EndpointRun> after) {
        Map<List<String>, List<SlowSummary>> earlier = groups(before);
        List<NewCause> causes = new ArrayList<>();
        groups(after).forEach((key, requests) -> {
            SlowSummary median = requests.get(requests.size() / 2);
            List<SlowSummary> known = earlier.get(key);
            if (known == null || 2 * known.get(known.size() / 2).durationMs() < median.durationMs()) {
                CallSummary call = median.dominantCall();
                causes.add(new NewCause(
                        median.cause(),
                        median.culprit(),
                        call == null ? null : call.name(),
                        requests.size(),
                        median.durationMs(),
                        median.id()));
            }
        });
        return causes.stream()
                .sorted(Comparator.comparingDouble(cause -> -cause.kept * cause.medianMs))
                .limit(MAX_CAUSES)
                .toList();
    }

    /** By cause, culprit and call; each group the shortest first. */
    private static Map<List<String>, List<SlowSummary>> groups(List<EndpointRun> runs) {
        return runs.stream()
                .flatMap(run -> run.outliers().stream())
                .sorted(Comparator.comparingDouble(SlowSummary::durationMs))
                .collect(Collectors.groupingBy(
                        one -> List.of(
                                one.cause(),
                                String.valueOf(one.culprit()),
                                one.dominantCall() == null
                                        ? ""
                                        : one.dominantCall().name()),
                        LinkedHashMap::new,
                        Collectors.toList()));
    }
}
