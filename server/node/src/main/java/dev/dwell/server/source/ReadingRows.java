package dev.dwell.server.source;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.dwell.core.query.TimeRange;
import dev.dwell.core.resources.Usage;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.batch.BatchDecoder;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Sql;
import dev.dwell.server.store.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Reads resource readings, and joins each JVM's neighbours. Amounts stay exact. */
final class ReadingRows {
    /** The most intervals whose blocks of event loops are read, the latest first. */
    private static final int MAX_BLOCKED = 1_000;

    /** What a hash of names stands for never changes. */
    private static final Cache<Long, Names> NAMES =
            Caffeine.newBuilder().maximumSize(2_000).build();

    private final Map<String, NavigableMap<Long, Usage>> byInstance = new TreeMap<>();
    private final long joinedMs;

    private record Names(List<String> amounts, List<String> levels, Map<String, String> unavailable) {}

    /** Readings of one JVM and one step that have the same measures. */
    private record Key(String instance, long step, long names) {}

    /** The values are summed by their position, which is many times faster than by their name. */
    private static final class Sum {
        final double[] amounts;
        final double[] levelNanos;
        double[] lastLevels;
        long endNanos;
        long durationNanos;

        Sum(int amountCount, double[] levels) {
            amounts = new double[amountCount];
            levelNanos = new double[levels.length];
            lastLevels = levels;
        }

        void add(long end, long duration, double[] moreAmounts, double[] levels) {
            for (int at = 0; at < amounts.length; at++) {
                amounts[at] += moreAmounts[at];
            }
            for (int at = 0; at < levels.length; at++) {
                levelNanos[at] += levels[at] * duration;
            }
            lastLevels = end > endNanos ? levels : lastLevels;
            endNanos = Math.max(endNanos, end);
            durationNanos += duration;
        }

        Usage usage(Names names) {
            Map<String, Double> sums = new HashMap<>(2 * amounts.length);
            for (int at = 0; at < amounts.length; at++) {
                sums.put(names.amounts.get(at), amounts[at]);
            }
            Map<String, Double> levels = new HashMap<>(2 * lastLevels.length);
            for (int at = 0; at < lastLevels.length; at++) {
                String name = names.levels.get(at);
                levels.put(name, Usage.isMean(name) ? levelNanos[at] / durationNanos : lastLevels[at]);
            }
            return new Usage(endNanos, durationNanos, sums, levels, names.unavailable);
        }
    }

    /** @param joinedMs the readings that end in one step of this length become one */
    ReadingRows(List<Slice> slices, long joinedMs) {
        this.joinedMs = joinedMs;
        slices.forEach(this::read);
    }

    private void read(Slice slice) {
        Map<Key, Sum> sums = new HashMap<>();
        TimeRange range = slice.range().nanos();
        Sql select = new Sql("SELECT instance, until_nanos, duration, names, amounts, levels");
        slice.query(slice.from(select, Table.READINGS), row -> {
            String instance = row.text();
            long end = row.number();
            long duration = row.number();
            Key key = new Key(instance, step(end), row.number());
            double[] amounts = row.reals();
            double[] levels = row.reals();
            if (range.contains(end - duration / 2)) {
                sums.computeIfAbsent(key, added -> new Sum(amounts.length, levels))
                        .add(end, duration, amounts, levels);
                SampleSums.checkRoom((long) sums.size() * (amounts.length + levels.length));
            }
        });
        Map<Long, Names> names =
                NAMES.getAll(sums.keySet().stream().map(Key::names).toList(), missing -> names(slice, missing));
        sums.forEach((key, sum) -> {
            Names known = names.get(key.names);
            if (known != null) {
                byInstance
                        .computeIfAbsent(key.instance, added -> new TreeMap<>())
                        .merge(key.step, sum.usage(known), Usage::plus);
            }
        });
    }

    private static Map<Long, Names> names(Slice slice, Set<? extends Long> hashes) {
        Map<Long, Names> found = new HashMap<>();
        for (long[] some : Sql.chunks(hashes.stream().mapToLong(Long::longValue).toArray())) {
            Sql sql = slice.within(new Sql(
                    "SELECT names, amount_names, level_names, unavailable_names, unavailable_reasons FROM @readings"));
            slice.within(sql.add("AND write IN (SELECT min(write) FROM @readings"))
                    .add("AND names IN ? GROUP BY names)", (Object) some);
            slice.query(sql, row -> found.put(row.number(), new Names(row.texts(), row.texts(), row.textMap())));
        }
        return found;
    }

    /** Rollups do not keep blocks of event loops, so they all come from raw rows. */
    ReadingRows withLoopBlocks(Slice raw) {
        Sql sql = raw.within(new Sql("SELECT write FROM @intervals"))
                .add("AND loop_blocks > 0")
                .andLabels(raw.range().labels(), false);
        List<Long> writes = new ArrayList<>();
        raw.query(sql.add("ORDER BY end_ms DESC LIMIT ?", MAX_BLOCKED), row -> writes.add(row.number()));
        SlowRows.stacks(raw.store(), raw.range().during(raw.fromMs(), Selection.END_MS), writes, batch -> {
            NavigableMap<Long, Usage> own =
                    byInstance.getOrDefault(batch.getInstance(), Collections.emptyNavigableMap());
            for (Usage blocked : BatchDecoder.decode(batch, ReadOptions.SUMS).usage()) {
                Long step = own.ceilingKey(step(blocked.endNanos()));
                if (step != null && raw.range().nanos().holds(blocked)) {
                    own.merge(step, new Usage(0, 0, Map.of(), Map.of(), Map.of(), blocked.loopBlocks()), Usage::plus);
                }
            }
        });
        return this;
    }

    private long step(long nanos) {
        return nanos / 1_000_000 / joinedMs;
    }

    /** Each instance's, in time order. */
    Map<String, List<Usage>> byInstance() {
        Map<String, List<Usage>> lists = new TreeMap<>();
        byInstance.forEach((instance, own) -> lists.put(instance, List.copyOf(own.values())));
        return lists;
    }
}
