package dev.dwell.server.source;

import dev.dwell.core.query.TimeRange;
import dev.dwell.server.store.Row;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Sql;
import dev.dwell.server.store.Store;
import dev.dwell.server.store.Table;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one store that a question reads: the intervals that end from {@code fromMs} up to {@code toMs} and begin
 * before the range ends, and the samples of that time within the range.
 *
 * @param range an interval that is partly outside it counts with its share
 * @param versions the rollups to read; null for raw rows
 */
record Slice(Store store, Selection range, long fromMs, long toMs, long @Nullable [] versions) {
    static Slice raw(Store store, Selection range) {
        return new Slice(store, range, range.fromMs(), Selection.END_MS, null);
    }

    Slice withoutLabels() {
        return new Slice(store, range.withoutLabels(), fromMs, toMs, versions);
    }

    Selection samples() {
        return range.during(fromMs, Math.min(toMs, range.toMs()));
    }

    /** Selects first a key that is 0 for the intervals wholly inside the range, and differs for each of the others. */
    Sql selectByCut(String columns) {
        TimeRange nanos = range.nanos();
        return new Sql("SELECT if(start_nanos >= ? AND end_nanos < ?, 0, write), " + columns, nanos.from(), nanos.to());
    }

    /** Adds FROM and WHERE, for the JVMs that have the range's labels. */
    Sql from(Sql select, Table table) {
        return from(select, "@" + table.sqlName(), false);
    }

    /** @param orAbsent also for the JVMs that lack a label's key, since it may be one of their requests' */
    Sql from(Sql select, String table, boolean orAbsent) {
        within(select.add("FROM " + table));
        if (store.holdsRepeats() || versions != null || !range.labels().isEmpty()) {
            within(select.add("AND write IN (SELECT min(write) FROM @intervals"))
                    .andLabels(range.labels(), orAbsent);
            if (versions != null) {
                select.add("AND sequence IN ?", (Object) versions);
            }
            select.add("GROUP BY instance, sequence)");
        }
        return select;
    }

    /** Adds WHERE, for the time and the service alone. */
    Sql within(Sql sql) {
        return sql.add("WHERE end_ms >= ? AND end_ms < ? AND start_ms < ?", fromMs, toMs, range.toMs())
                .andEquals("service", range.service());
    }

    void query(Sql sql, Consumer<Row> each) {
        store.query(samples(), sql, each);
    }
}
