package dev.dwell.server.source;

import static java.util.Objects.requireNonNull;

import dev.dwell.core.Note;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.Question;
import dev.dwell.core.source.Dimension;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Sql;
import dev.dwell.server.store.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * For each hour that a range touches, each service's raw rows and rollups. A rollup is never changed: one that a late
 * batch has outdated is passed over, and a new version takes its place.
 */
final class Hours {
    static final long MS = 3_600_000;

    /** From this many batches on, a chart is drawn by the hour. */
    private static final long MANY_BATCHES = 50_000;

    private final Stores stores;
    private final Selection range;
    private final NavigableMap<Long, Map<String, Rollup>> rollups = new TreeMap<>();
    private @Nullable NavigableMap<Long, Map<String, Long>> batches;

    /** What a question needs of the rows. */
    enum Need {
        SUMS,
        /** Sums over less than an hour, if they can be had. */
        CHART,
        /** What rollups leave out. */
        RAW;

        static Need of(Question question, long originMs, long stepMs) {
            return originMs % MS == 0 && stepMs % MS == 0 ? of(question, Set.of()) : RAW;
        }

        static Need of(Question question, Set<Dimension> by) {
            Query query = question.query();
            return by.contains(Dimension.THREAD)
                            || query.thread() != null
                            || query.trace() != null
                            || namesJvm(query.labels())
                    ? RAW
                    : SUMS;
        }
    }

    /**
     * @param batches how many raw intervals overlapped the hour when it was made
     * @param firstMs when the first of them began
     */
    record Rollup(long version, long batches, long firstMs) {}

    record Plan(List<Slice> slices, List<Note> notes) {
        boolean isHourly() {
            return slices.stream().anyMatch(slice -> slice.versions() != null);
        }
    }

    Hours(Stores stores, Selection asked) {
        this.stores = stores;
        range = asked.during(floor(asked.fromMs()), floor(asked.toMs() - 1) + MS)
                .withoutLabels();
        eachRollup(
                stores.rollups(),
                range,
                (hour, service, rollup) -> rollups.computeIfAbsent(hour, added -> new HashMap<>())
                        .merge(
                                service,
                                rollup,
                                BinaryOperator.maxBy(Comparator.comparingLong(Rollup::batches)
                                        .thenComparingLong(Rollup::version))));
        rollups.headMap(stores.rollupRetention().cutoffMs()).clear();
    }

    interface RollupAction {
        void accept(long hour, String service, Rollup rollup);
    }

    /** Every version. */
    static void eachRollup(Store store, Selection range, RollupAction action) {
        Sql sql = new Sql(
                        "SELECT intDiv(end_ms, 3600000), service, sequence, sum(batches), min(start_ms) FROM @intervals")
                .add("WHERE end_ms >= ? AND end_ms < ?", range.fromMs(), range.toMs())
                .andEquals("service", range.service());
        store.query(
                range,
                sql.add("GROUP BY ALL"),
                row -> action.accept(
                        row.number() * MS, row.text(), new Rollup(row.number(), row.number(), row.number())));
    }

    /** Rollups do not tell one JVM from another. */
    static boolean namesJvm(Map<String, String> labels) {
        return !Collections.disjoint(labels.keySet(), Question.PROCESS_LABELS);
    }

    static long floor(long millis) {
        return Math.floorDiv(millis, MS) * MS;
    }

    /** By hour and service, how many raw intervals overlap it. */
    NavigableMap<Long, Map<String, Long>> batches() {
        if (batches == null) {
            NavigableMap<Long, Map<String, Long>> counts = new TreeMap<>();
            Slice all = Slice.raw(stores.raw(), range);
            Sql sql = all.within(new Sql(
                    "SELECT service, intDiv(start_ms, 3600000), intDiv(end_ms, 3600000), count(*) FROM @intervals"));
            all.query(sql.add("GROUP BY ALL"), row -> {
                String service = row.text();
                long first = Math.max(
                        row.number() * MS,
                        Math.max(range.fromMs(), floor(stores.retention().cutoffMs())));
                long last = Math.min(row.number() * MS, range.toMs() - MS);
                long count = row.number();
                for (long hour = first; hour <= last; hour += MS) {
                    counts.computeIfAbsent(hour, added -> new HashMap<>()).merge(service, count, Long::sum);
                }
            });
            batches = counts;
        }
        return batches;
    }

    private long batches(long hour, String service) {
        return batches().getOrDefault(hour, Map.of()).getOrDefault(service, 0L);
    }

    private long rolledUp(long hour, String service) {
        Rollup rollup = rollups.getOrDefault(hour, Map.of()).get(service);
        return rollup == null ? 0 : rollup.batches;
    }

    boolean needsRollup(long hour, String service) {
        return batches(hour, service) > rolledUp(hour, service);
    }

    /** Whether a rollup holds what the raw rows from a moment of its hour on no longer do. */
    boolean rawIsGone(long hour, long fromMs) {
        return rollups.getOrDefault(hour, Map.of()).entrySet().stream()
                .anyMatch(rollup -> fromMs < stores.retention().cutoffMs()
                        || rollup.getValue().batches > batches(hour, rollup.getKey()));
    }

    Plan plan(Selection asked, Need need) {
        boolean sums = need == Need.SUMS
                || (!rollups.isEmpty()
                        && batches().values().stream()
                                        .flatMap(hour -> hour.values().stream())
                                        .mapToLong(Long::longValue)
                                        .sum()
                                > MANY_BATCHES);
        NavigableSet<Long> used = new TreeSet<>();
        NavigableSet<Long> lacking = new TreeSet<>();
        rollups.forEach((hour, byService) -> {
            boolean gone = rawIsGone(hour, Math.max(hour, asked.fromMs()));
            boolean current = batches().getOrDefault(hour, Map.of()).keySet().stream()
                    .noneMatch(service -> needsRollup(hour, service));
            boolean inside = hour >= asked.fromMs() && hour + MS <= asked.toMs();
            boolean uncut = byService.values().stream().allMatch(rollup -> rollup.firstMs >= asked.fromMs());
            if (need != Need.RAW
                    && (gone ? current || hour < stores.retention().cutoffMs() : sums && current && inside && uncut)) {
                used.add(hour);
            }
            if (gone && !(used.contains(hour) && inside)) {
                lacking.add(hour);
            }
        });
        return new Plan(
                slices(asked, used), lacking.isEmpty() ? List.of() : List.of(expired(lacking.last() + MS, need)));
    }

    private List<Slice> slices(Selection asked, NavigableSet<Long> used) {
        List<Slice> slices = new ArrayList<>();
        long fromMs = Math.max(asked.fromMs(), stores.retention().cutoffMs());
        for (long hour : used) {
            if (fromMs < hour && !batches().subMap(floor(fromMs), hour).isEmpty()) {
                slices.add(new Slice(stores.raw(), asked, fromMs, hour, null));
            }
            fromMs = Math.max(fromMs, hour + MS);
        }
        slices.add(new Slice(stores.raw(), asked, fromMs, Selection.END_MS, null));
        long[] versions = used.stream()
                .flatMap(hour -> requireNonNull(rollups.get(hour)).values().stream())
                .mapToLong(Rollup::version)
                .toArray();
        for (long[] some : Sql.chunks(versions)) {
            slices.add(new Slice(
                    stores.rollups(), asked.during(0, Selection.END_MS), used.first(), used.last() + MS, some));
        }
        return slices;
    }

    private static Note expired(long untilMs, Need need) {
        return new Note(
                "raw-expired",
                "Only hourly rollups are left from before " + Instant.ofEpochMilli(untilMs)
                        + (need == Need.RAW
                                ? ". They have no slow requests, threads, traces, single JVMs' work or steps under an hour, so this answer leaves that time out."
                                : ", so the time range was widened to whole hours there."));
    }
}
