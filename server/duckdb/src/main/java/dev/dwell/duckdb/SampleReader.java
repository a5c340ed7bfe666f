package dev.dwell.duckdb;

import dev.dwell.core.profile.Context;
import dev.dwell.core.source.Dimension;
import dev.dwell.server.store.Fields;
import dev.dwell.server.store.Hashes;
import dev.dwell.server.store.SampleQuery;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Sql;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Sums one segment's samples, and turns the ids in the answer back into stacks and texts. */
final class SampleReader {
    private final Segment segment;
    private final SampleQuery query;
    private final SampleSums into;
    private final Dictionary dictionary;
    private final Map<Integer, Map<String, String>> labels = new HashMap<>();
    private @Nullable IntUnaryOperator copy;

    SampleReader(Segment segment, SampleQuery query, SampleSums into) {
        this.segment = segment;
        this.query = query;
        this.into = into;
        dictionary = segment.dictionary(query.selection().service());
    }

    void read() throws SQLException, IOException {
        long[] versions = query.versions();
        if (versions == null) {
            read(null);
            return;
        }
        // Testing each row's version doubles the time, and a range seldom holds another.
        Lock unchanged = segment.commits.readLock();
        unchanged.lock();
        try {
            read(holdsOthers(versions) ? versions : null);
        } finally {
            unchanged.unlock();
        }
    }

    private boolean holdsOthers(long[] versions) throws SQLException, IOException {
        Selection selection = query.selection();
        AtomicBoolean found = new AtomicBoolean();
        segment.query(
                new Sql(
                        "SELECT 1 FROM intervals WHERE service = ? AND end_ms >= ? AND start_ms < ? AND batches = 0 AND sequence NOT IN ? LIMIT 1",
                        selection.service(),
                        selection.fromMs(),
                        selection.toMs(),
                        versions),
                row -> found.set(true));
        return found.get();
    }

    /** The tables are summed apart, which is faster than summing their union. */
    private void read(long @Nullable [] versions) throws SQLException, IOException {
        Sql sql = new Sql("");
        addSums(sql, "samples", versions);
        addSums(sql.add("UNION ALL"), "arrived_samples", versions);
        segment.query(sql, this::add);
    }

    private void addSums(Sql sql, String table, long @Nullable [] versions) {
        Selection selection = query.selection();
        sql.add("SELECT sum(weight)::BIGINT, sum(events)::BIGINT");
        for (Dimension dimension : Dimension.values()) {
            if (dimension == Dimension.TIME && has(dimension)) {
                sql.add(", (time_ms - ?) // ?", query.originMs(), query.stepMs());
            } else if (dimension == Dimension.LABELS && has(dimension)) {
                sql.add(", coalesce(shared, labels)");
            } else {
                sql.add(", " + (has(dimension) ? dimension.name().toLowerCase(Locale.ROOT) : "NULL"));
            }
        }
        sql.add("FROM " + table);
        if (has(Dimension.LABELS)) {
            joinSharedLabels(sql);
        }
        sql.add(
                "WHERE series = ? AND time_ms >= ? AND time_ms < ?",
                ArrivalRows.seriesId(selection.service(), query.series()),
                selection.fromMs(),
                selection.toMs());
        if (!query.trace().isEmpty()) {
            sql.add("AND trace = ?", Hashes.of(query.trace()));
        }
        if (versions != null) {
            sql.add("AND trace IN ?", (Object) traces(versions));
        }
        if (!query.request().isEmpty()) {
            sql.add("AND request = ?", dictionary.find(query.request()));
        }
        if (!selection.labels().isEmpty()) {
            sql.add("AND labels IN ?", (Object) dictionary.findContaining(Fields.labelSubstrings(selection.labels())));
        }
        sql.add("GROUP BY ALL HAVING count(*) > 0");
    }

    /** What the samples of these rollups have in the column {@code trace}. */
    static long[] traces(long[] versions) {
        return Arrays.stream(versions)
                .map(version -> Hashes.of(Long.toString(version)))
                .toArray();
    }

    /** Gives the sets of labels that differ only in the JVM one id, so that the engine adds their samples. */
    private void joinSharedLabels(Sql sql) {
        Map<String, Long> first = new HashMap<>();
        long[] pairs = Arrays.stream(dictionary.findContaining(List.of("&instance%3D")))
                .map(id -> id << 32
                        | first.computeIfAbsent(
                                dictionary.text((int) id).replaceAll(Fields.JVM_LABEL, ""), added -> id))
                .toArray();
        sql.add(
                "LEFT JOIN (SELECT pair >> 32 AS labels, pair & 4294967295 AS shared FROM ? pairs(pair)) USING (labels)",
                (Object) pairs);
    }

    private void add(ResultSet row) throws SQLException {
        if (copy == null) {
            // Only now: the stacks must be no older than the rows.
            copy = into.copier(dictionary.stacks());
        }
        Context context = new Context(
                text(row, Dimension.THREAD),
                text(row, Dimension.STATE),
                text(row, Dimension.CLASS),
                text(row, Dimension.REQUEST),
                query.trace(),
                labels.computeIfAbsent(
                        id(row, Dimension.LABELS), id -> Fields.shared(Fields.toLabels(dictionary.text(id)))));
        long timeMs =
                query.originMs() + (has(Dimension.TIME) ? row.getLong(column(Dimension.TIME)) : 0) * query.stepMs();
        into.add(copy.applyAsInt(id(row, Dimension.STACK)), context, row.getLong(1), row.getLong(2), timeMs);
    }

    private String text(ResultSet row, Dimension dimension) throws SQLException {
        return has(dimension) ? dictionary.text(id(row, dimension)) : "";
    }

    private int id(ResultSet row, Dimension dimension) throws SQLException {
        return has(dimension) ? row.getInt(column(dimension)) : 0;
    }

    private boolean has(Dimension dimension) {
        return query.by().contains(dimension);
    }

    private static int column(Dimension dimension) {
        return 3 + dimension.ordinal();
    }
}
