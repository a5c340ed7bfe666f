package dev.dwell.core.deploy;

import static java.util.Objects.requireNonNull;

import dev.dwell.core.call.CallTotal;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Places;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.slow.SlowSummary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One endpoint in one JVM, after its warm-up.
 *
 * @param costs by profile type, for those that were recorded; within each by place, with the empty name for the whole
 * @param outliers its slow requests and tail samples
 */
public record EndpointRun(RequestStats stats, Map<String, Map<String, Sampled>> costs, List<SlowSummary> outliers) {
    static final String WHOLE = "";

    /** A weight for each request, and the samples that it rests on. */
    public record Sampled(double perRequest, long samples) {
        static final Sampled NONE = new Sampled(0, 0);

        Sampled plus(Sampled other) {
            return new Sampled(perRequest + other.perRequest, samples + other.samples);
        }
    }

    /** Each endpoint of one JVM. The profiles have stacks, requests and a count of operations. */
    public static List<EndpointRun> all(
            List<RequestStats> counts, List<Profile> profiles, List<SlowSummary> outliers, AppFrames app) {
        Map<String, EndpointRun> runs = new TreeMap<>();
        for (RequestStats stats : counts) {
            if (stats.count() > 0) {
                runs.put(
                        stats.name(),
                        new EndpointRun(
                                stats,
                                new HashMap<>(),
                                outliers.stream()
                                        .filter(one -> one.name().equals(stats.name()))
                                        .toList()));
            }
        }
        for (Profile profile : profiles) {
            if (profile.contexts().stream()
                    .anyMatch(context -> !context.request().isEmpty())) {
                add(profile, app, RequestStats.operations(counts, null), runs);
            }
        }
        return List.copyOf(runs.values());
    }

    private static void add(Profile profile, AppFrames app, long requests, Map<String, EndpointRun> runs) {
        String type = profile.signal().type();
        long operations = profile.provenance().operations();
        double recorded = operations == 0 ? 1 : (double) operations / requests;
        Places places = new Places(profile, app);
        runs.values().forEach(run -> run.costs.put(type, new HashMap<>()));
        for (int row = 0; row < profile.size(); row++) {
            EndpointRun run = runs.get(profile.context(row).request());
            if (run != null) {
                Sampled sampled = new Sampled(profile.weight(row) / (run.stats.count() * recorded), profile.count(row));
                for (String name : Set.copyOf(List.of(WHOLE, places.of(row)))) {
                    requireNonNull(run.costs.get(type)).merge(name, sampled, Sampled::plus);
                }
            }
        }
    }

    Change.InRun meanMs() {
        double mean = (double) stats.totalNanos() / stats.count();
        double squares = stats.latencies().entrySet().stream()
                .mapToDouble(bucket -> Math.pow(bucket.getKey() / mean - 1, 2) * bucket.getValue())
                .sum();
        // A few very long requests make a mean as uncertain as if there were only a few requests.
        return new Change.InRun(
                mean / 1e6, stats.count(), stats.count() / Math.max(1, mean > 0 ? squares / stats.count() : 1));
    }

    Change.@Nullable InRun percentileMs(double share) {
        Double millis = stats.percentileMs(share);
        return millis == null ? null : new Change.InRun(millis, stats.count(), stats.count() * (1 - share));
    }

    /** So many events, for each request. */
    Change.InRun rate(long events) {
        return new Change.InRun((double) events / stats.count(), stats.count(), (double) events);
    }

    Change.@Nullable InRun cost(String type, String place) {
        Map<String, Sampled> places = costs.get(type);
        Sampled sampled = places == null ? null : places.getOrDefault(place, Sampled.NONE);
        return sampled == null ? null : new Change.InRun(sampled.perRequest, stats.count(), (double) sampled.samples);
    }

    /** The sum of those of its calls that pass a test. */
    CallTotal calls(Predicate<CallTotal> test) {
        return stats.calls().stream()
                .filter(test)
                .reduce(CallTotal::plus)
                .orElse(new CallTotal("", "", 0, 0, 0, 0, null, 0, 0, null));
    }

    /** How many requests took at least this long. */
    long from(long nanos) {
        return stats.latencies().tailMap(nanos).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }
}
