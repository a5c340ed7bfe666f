package dev.dwell.core.request;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.call.CallText;
import dev.dwell.core.call.CallTotal;
import dev.dwell.core.profile.Profile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each endpoint's figures, the one that took most time in all first. */
public record Endpoints(List<Endpoint> endpoints, List<Note> notes) {
    /** The most named rows. Lighter endpoints share one more. */
    public static final int MAX_NAMES = 2_000;

    /**
     * A cost is null where its profile was not recorded, or has no sample that is tied to any request.
     *
     * @param errors null if the agent does not tell
     * @param p50Ms from a histogram, like the other percentiles, and so within about 3%
     * @param calls the heaviest first
     */
    public record Endpoint(
            String name,
            long count,
            long slowCount,
            @Nullable Long errors,
            double meanMs,
            @Nullable Double p50Ms,
            @Nullable Double p90Ms,
            @Nullable Double p99Ms,
            @Nullable Double maxMs,
            @Nullable Double cpuNanosPerRequest,
            @Nullable Double bytesPerRequest,
            List<Call> calls) {
        /** An older server's answer has no calls. */
        public Endpoint {
            calls = Objects.requireNonNullElse(calls, List.of());
        }
    }

    /** The two rates are over all the endpoint's requests, whether or not they made this call. */
    public record Call(
            String kind,
            String name,
            String shortName,
            double perRequest,
            double msPerRequest,
            long count,
            double maxMs,
            long errors,
            @Nullable String caller,
            double rowLockMs,
            @Nullable String rowLockHolder) {
        static Call of(CallTotal total, long requests) {
            return new Call(
                    total.kind(),
                    total.name(),
                    CallText.shortName(total.name()),
                    (double) total.count() / requests,
                    total.totalNanos() / 1e6 / requests,
                    total.count(),
                    total.maxNanos() / 1e6,
                    total.errors(),
                    total.caller(),
                    total.rowLockNanos() / 1e6,
                    total.rowLockHolder());
        }
    }

    /**
     * The profiles need only their contexts' request names, not their stacks.
     *
     * @param request the one endpoint to give; null for all
     */
    public static Endpoints of(
            Collection<RequestStats> counts,
            @Nullable String request,
            HookReport hooks,
            @Nullable Profile cpu,
            @Nullable Profile alloc) {
        Map<String, Long> cpuNanos = byRequest(cpu);
        Map<String, Long> bytes = byRequest(alloc);
        List<RequestStats> rows = heaviestFirst(RequestStats.only(counts, request));
        List<RequestStats> bounded = new ArrayList<>(rows);
        for (int rank = MAX_NAMES; rank < rows.size(); rank++) {
            String name = rows.get(rank).name();
            bounded.set(rank, rows.get(rank).named(CallTotal.OTHER));
            for (Map<String, Long> weights : List.of(cpuNanos, bytes)) {
                Long weight = weights.remove(name);
                if (weight != null) {
                    weights.merge(CallTotal.OTHER, weight, Long::sum);
                }
            }
        }
        long all = RequestStats.operations(counts, null);
        List<Endpoint> endpoints = heaviestFirst(bounded).stream()
                .map(stats -> new Endpoint(
                        stats.name(),
                        stats.count(),
                        stats.slowCount(),
                        stats.errors(),
                        stats.totalNanos() / 1e6 / stats.count(),
                        stats.percentileMs(0.5),
                        stats.percentileMs(0.9),
                        stats.percentileMs(0.99),
                        stats.latencies().isEmpty() ? null : Double.valueOf(stats.maxNanos() / 1e6),
                        each(cpuNanos, stats, recorded(cpu, all)),
                        each(bytes, stats, recorded(alloc, all)),
                        stats.calls().stream()
                                .map(call -> Call.of(call, stats.count()))
                                .toList()))
                .toList();
        List<Note> notes = new ArrayList<>(Counted.of(counts, null, hooks).notes());
        if (endpoints.isEmpty() && notes.isEmpty()) {
            notes.add(new Note("no-match", "Requests were counted, but none is named " + request + "."));
        } else if (!endpoints.isEmpty() && cpu != null && cpu.totalWeight() > 0) {
            long tied = cpuNanos.values().stream().mapToLong(Long::longValue).sum();
            notes.add(new Note(
                    "outside-requests",
                    Units.percent(1 - cpu.share(tied)) + " of the CPU time is tied to no request."));
        }
        return new Endpoints(endpoints, notes);
    }

    public Endpoints withNotes(List<Note> more) {
        return new Endpoints(
                endpoints, Stream.concat(notes.stream(), more.stream()).toList());
    }

    private static List<RequestStats> heaviestFirst(List<RequestStats> counts) {
        return RequestStats.byName(counts).stream()
                .filter(stats -> stats.count() > 0)
                .sorted(Comparator.comparingLong(RequestStats::totalNanos).reversed())
                .toList();
    }

    /** The share of all requests that ended while a profile's type was being recorded. */
    private static double recorded(@Nullable Profile profile, long all) {
        return profile == null || profile.provenance().operations() == 0
                ? 1
                : (double) profile.provenance().operations() / all;
    }

    private static @Nullable Double each(Map<String, Long> weights, RequestStats stats, double recorded) {
        return weights.isEmpty() ? null : weights.getOrDefault(stats.name(), 0L) / (stats.count() * recorded);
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
