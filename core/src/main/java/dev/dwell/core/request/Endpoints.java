package dev.dwell.core.request;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Each endpoint's figures, the one that took most time in all first. */
public record Endpoints(List<Endpoint> endpoints, List<Note> notes) {
    /** A cost is null where its profile was not recorded, or has no sample that is tied to any request. */
    public record Endpoint(
            String name,
            long count,
            long slowCount,
            double meanMs,
            @Nullable Double p50Ms,
            @Nullable Double p90Ms,
            @Nullable Double p99Ms,
            @Nullable Double maxMs,
            @Nullable Double cpuNanosPerRequest,
            @Nullable Double bytesPerRequest) {}

    /** The profiles need only their contexts' request names, not their stacks. */
    public static Endpoints of(Collection<RequestStats> counts, @Nullable Profile cpu, @Nullable Profile alloc) {
        Map<String, Long> cpuNanos = byRequest(cpu);
        Map<String, Long> bytes = byRequest(alloc);
        List<Endpoint> endpoints = RequestStats.byName(counts).stream()
                .filter(stats -> stats.count() > 0)
                .sorted(Comparator.comparingLong(RequestStats::totalNanos).reversed())
                .map(stats -> new Endpoint(
                        stats.name(),
                        stats.count(),
                        stats.slowCount(),
                        stats.totalNanos() / 1e6 / stats.count(),
                        stats.percentileMs(0.5),
                        stats.percentileMs(0.9),
                        stats.percentileMs(0.99),
                        stats.percentileMs(1),
                        each(cpuNanos, stats),
                        each(bytes, stats)))
                .toList();
        List<Note> notes = new ArrayList<>();
        if (endpoints.isEmpty()) {
            notes.add(new Note(
                    "no-requests",
                    "No request was counted. Run under OpenTelemetry, or mark requests with Dwell.request."));
        } else if (cpu != null && cpu.totalWeight() > 0) {
            long tied = cpuNanos.values().stream().mapToLong(Long::longValue).sum();
            notes.add(new Note(
                    "outside-requests",
                    Units.percent(1 - cpu.share(tied)) + " of the CPU time is tied to no request."));
        }
        return new Endpoints(endpoints, notes);
    }

    private static @Nullable Double each(Map<String, Long> weights, RequestStats stats) {
        return weights.isEmpty() ? null : (double) weights.getOrDefault(stats.name(), 0L) / stats.count();
    }

    private static Map<String, Long> byRequest(@Nullable Profile profile) {
        Map<String, Long> weights = new HashMap<>();
        for (int row = 0; profile != null && row < profile.size(); row++) {
            weights.merge(profile.context(row).request(), profile.weight(row), Long::sum);
        }
        weights.remove("");
        return weights;
    }
}
