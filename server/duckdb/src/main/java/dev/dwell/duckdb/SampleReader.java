package dev.dwell.duckdb;

import dev.dwell.core.profile.Context;
import dev.dwell.server.store.Fields;
import dev.dwell.server.store.Hashes;
import dev.dwell.server.store.SampleQuery;
import dev.dwell.server.store.SampleQuery.Dimension;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Selection;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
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
        Selection selection = query.selection();
        Sql sql = new Sql("SELECT sum(weight)::BIGINT, sum(events)::BIGINT");
        for (Dimension dimension : Dimension.values()) {
            if (dimension == Dimension.TIME && has(dimension)) {
                sql.add(", (time_ms - ?) // ?", selection.fromMs(), query.stepMs());
            } else {
                sql.add(", " + (has(dimension) ? dimension.name().toLowerCase(Locale.ROOT) : "NULL"));
            }
        }
        sql.add(
                "FROM (FROM samples UNION ALL FROM arrived_samples) WHERE series = ? AND time_ms >= ? AND time_ms < ?",
                ArrivalRows.seriesId(selection.service(), query.series()),
                selection.fromMs(),
                selection.toMs());
        if (!query.trace().isEmpty()) {
            sql.add("AND trace = ?", Hashes.of(query.trace()));
        }
        if (!query.request().isEmpty()) {
            sql.add("AND request = ?", dictionary.find(query.request()));
        }
        if (!selection.labels().isEmpty()) {
            sql.add(
                    "AND labels IN (SELECT unnest(?::INTEGER[]))",
                    dictionary.findContaining(Fields.labelSubstrings(selection.labels())));
        }
        segment.query(sql.add("GROUP BY ALL HAVING count(*) > 0"), this::add);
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
                labels.computeIfAbsent(id(row, Dimension.LABELS), id -> Fields.toLabels(dictionary.text(id))));
        long timeMs = query.selection().fromMs() + id(row, Dimension.TIME) * query.stepMs();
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
