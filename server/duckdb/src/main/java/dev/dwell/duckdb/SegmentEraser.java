package dev.dwell.duckdb;

import dev.dwell.core.profile.Signal;
import dev.dwell.core.source.Series;
import dev.dwell.server.store.Fields;
import dev.dwell.server.store.Row;
import dev.dwell.server.store.Sql;
import dev.dwell.server.store.Table;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Deletes intervals and their samples from a segment, in one transaction. */
final class SegmentEraser {
    private SegmentEraser() {}

    static void instance(Segment segment, String service, String instance) throws SQLException, IOException {
        List<Long> series = new ArrayList<>();
        segment.query(
                new Sql(
                        "SELECT DISTINCT type, unit, event, sampler, biased, scale FROM profiles WHERE service = ?",
                        service),
                result -> {
                    Row row = new ResultRow(result);
                    series.add(ArrivalRows.seriesId(
                            service,
                            new Series(
                                    new Signal(row.text(), row.text(), row.text(), row.text(), row.number() != 0),
                                    (int) row.number())));
                });
        List<String> label = Fields.labelSubstrings(Map.of("instance", instance));
        erase(
                segment,
                sql -> sql.add("service = ? AND instance = ?", service, instance),
                new Sql(
                        "DELETE FROM samples WHERE series IN ? AND labels IN ?",
                        series.stream().mapToLong(Long::longValue).toArray(),
                        segment.dictionary(service).findContaining(label)),
                new Sql("DELETE FROM batches WHERE service = ? AND instance = ?", service, instance),
                new Sql("DELETE FROM slow_requests WHERE service = ? AND instance = ?", service, instance),
                new Sql("DELETE FROM tallies WHERE service = ? AND contains(labels, ?)", service, label.get(0)));
    }

    static void rollups(Segment segment, String service, long[] versions) throws SQLException, IOException {
        erase(
                segment,
                sql -> sql.add("service = ? AND sequence IN ?", service, versions),
                new Sql("DELETE FROM samples WHERE trace IN ?", (Object) SampleReader.traces(versions)));
    }

    private static void erase(Segment segment, UnaryOperator<Sql> intervals, Sql... others)
            throws SQLException, IOException {
        segment.sortArrivals(1);
        List<Sql> statements = new ArrayList<>(List.of(others));
        for (Table table : Table.values()) {
            statements.add(intervals
                    .apply(new Sql(
                            "DELETE FROM " + table.sqlName() + " WHERE write IN (SELECT write FROM intervals WHERE"))
                    .add(")"));
        }
        try (Connection connection = segment.connect()) {
            connection.setAutoCommit(false);
            for (Sql sql : statements) {
                try (PreparedStatement statement = Database.prepare(connection, "", sql)) {
                    statement.execute();
                }
            }
            connection.commit();
        }
        segment.readSpans();
    }
}
