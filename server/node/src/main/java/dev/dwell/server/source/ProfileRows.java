package dev.dwell.server.source;

import dev.dwell.core.DropNotes;
import dev.dwell.core.Note;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.TimeRange;
import dev.dwell.core.source.Dimension;
import dev.dwell.core.source.Series;
import dev.dwell.core.source.Tally;
import dev.dwell.server.store.Row;
import dev.dwell.server.store.SampleQuery;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Sql;
import dev.dwell.server.store.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;

/** Reads what was sampled: the totals, the notes and the samples. */
record ProfileRows(List<Slice> slices) {
    /**
     * One tally for each series, without notes, from the JVMs that the labels do not rule out.
     *
     * @param key the column to keep apart: service or instance
     */
    Map<String, Map<Series, Tally>> tallies(String key) {
        Map<String, Map<Series, Tally>> sums = new HashMap<>();
        for (Slice slice : slices) {
            Sql select = slice.selectByCut(key + """
                    , type, unit, event, sampler, biased, scale, engines, min(start_nanos), max(end_nanos), total(weight),
                    sum(duration), sum(process_cpu), sum(covered_cpu), sum(judged_weight), sum(biased_weight)""");
            TimeRange range = slice.range().nanos();
            slice.query(slice.from(select, "@profiles", true).add("GROUP BY ALL"), row -> {
                boolean whole = row.number() == 0;
                Map<Series, Tally> own = sums.computeIfAbsent(row.text(), added -> new HashMap<>());
                Tally tally = tally(row, whole, range);
                own.merge(tally.series(), tally, Tally::plus);
                SampleSums.checkRoom(20L * sums.size() * own.size());
            });
        }
        return sums;
    }

    private static Tally tally(Row row, boolean whole, TimeRange range) {
        Series series = new Series(
                new Signal(row.text(), row.text(), row.text(), row.text(), row.number() != 0), (int) row.number());
        List<String> engines = row.texts();
        long start = row.number();
        long end = row.number();
        double share = whole ? 1 : range.share(start, end);
        LongUnaryOperator part = amount -> share == 1 ? amount : Math.round(amount * share);
        // The process's CPU time is known only for a whole interval.
        long measured = share == 1 ? 1 : 0;
        return new Tally(
                series,
                part.applyAsLong(row.number()),
                new Provenance(
                        engines,
                        share == 0 ? 0 : Math.max(start, range.from()),
                        share == 0 ? 0 : Math.min(end, range.to()),
                        part.applyAsLong(row.number()),
                        row.number() * measured,
                        row.number() * measured,
                        row.number(),
                        row.number(),
                        0,
                        List.of()));
    }

    /** By a key as in {@link #tallies}, and by type. Counts are added. Of the wordings of one code, two are given. */
    Map<List<String>, List<Note>> notes(String key) {
        Map<List<String>, Provenance> sums = new HashMap<>();
        for (Slice slice : slices) {
            Sql select = new Sql("SELECT " + key + ", type, code, min(message), max(message), sum(dropped)");
            slice.query(slice.from(select, "@notes", true).add("GROUP BY ALL ORDER BY code"), row -> {
                List<String> owner = List.of(row.text(), row.text());
                Note first = new Note(row.text(), row.text());
                Note last = new Note(first.code(), row.text());
                long count = row.number();
                sums.merge(
                        owner,
                        Provenance.UNKNOWN.withNotes(
                                count > 0 ? List.of(DropNotes.withCount(first, count)) : List.of(first, last)),
                        Provenance::plus);
            });
        }
        Map<List<String>, List<Note>> notes = new HashMap<>();
        sums.forEach((owner, sum) -> notes.put(owner, sum.notes()));
        return notes;
    }

    /** The steps in which some JVM was recording a type. */
    BitSet recordedSteps(String type, long originMs, long stepMs) {
        BitSet steps = new BitSet();
        for (Slice slice : slices) {
            Selection time = slice.samples();
            Sql select = new Sql(
                    "SELECT DISTINCT intDiv(greatest(start_ms - ?, 0), ?), intDiv(greatest(least(end_ms, ?) - ?, 0), ?)",
                    originMs,
                    stepMs,
                    time.toMs() - 1,
                    originMs,
                    stepMs);
            slice.query(slice.from(select, Table.PROFILES).andEquals("type", type), row -> {
                int first = (int) row.number();
                steps.set(first, Math.max(first, (int) row.number() + 1));
            });
        }
        return steps;
    }

    /** The samples of some series of one type and unit, which have the query's request and trace. */
    Profile samples(Collection<Series> series, Query query, Set<Dimension> by, long originMs, long stepMs) {
        Stacks.Builder tree = new Stacks.Builder();
        boolean timed = by.contains(Dimension.TIME);
        String request = Objects.requireNonNullElse(query.request(), "");
        String trace = Objects.requireNonNullElse(query.trace(), "");
        List<Profile> parts = new ArrayList<>();
        for (Series one : series) {
            SampleSums sums = new SampleSums(one, tree, timed);
            for (Slice slice : slices) {
                slice.store()
                        .samples(
                                new SampleQuery(
                                        slice.samples(), one, request, trace, by, originMs, stepMs, slice.versions()),
                                sums);
            }
            parts.add(sums.build());
        }
        if (parts.size() == 1) {
            return parts.get(0);
        }
        ProfileBuilder all = new ProfileBuilder(parts.get(0).signal(), tree, timed);
        parts.forEach(part -> all.addAll(part, IntUnaryOperator.identity()));
        return all.build();
    }
}
