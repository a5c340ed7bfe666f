package dev.dwell.duckdb;

import dev.dwell.core.profile.Profile;
import dev.dwell.core.source.Interval;
import dev.dwell.server.store.ServiceSpan;
import dev.dwell.server.store.Table;
import dev.dwell.server.store.TableRows;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Appends intervals to a segment, in one transaction. After a failure the segment's dictionaries are of no use. */
final class SegmentWriter {
    private final Segment segment;
    private final DuckDBConnection connection;

    private SegmentWriter(Segment segment, DuckDBConnection connection) {
        this.segment = segment;
        this.connection = connection;
    }

    /** @param upgraded whether they are made of the segment's rows of schema 001 */
    static void write(Segment segment, List<Interval> intervals, boolean upgraded) throws SQLException, IOException {
        try (DuckDBConnection connection = segment.connect();
                Statement statement = connection.createStatement()) {
            SegmentWriter writer = new SegmentWriter(segment, connection);
            statement.execute("BEGIN");
            if (!upgraded) {
                writer.samples(intervals);
                writer.dictionaries(intervals);
            }
            writer.tables(intervals, upgraded);
            intervals.forEach(one -> segment.include(new ServiceSpan(one.service(), one.startMs(), one.endMs())));
            segment.commits.writeLock().lock();
            try {
                statement.execute("COMMIT");
            } finally {
                segment.commits.writeLock().unlock();
            }
            segment.arrived(intervals.stream()
                    .flatMap(one -> one.samples().stream())
                    .mapToLong(Profile::size)
                    .sum());
        }
    }

    private void samples(List<Interval> intervals) throws SQLException {
        try (DuckDBAppender table = connection.createAppender("arrivals")) {
            ArrivalRows rows = new ArrivalRows(table);
            for (Interval interval : intervals) {
                rows.add(interval, segment.dictionary(interval.service()));
            }
            // Closing flushes too, but keeps quiet about a failure.
            table.flush();
        }
    }

    private void dictionaries(List<Interval> intervals) throws SQLException, IOException {
        try (DuckDBAppender table = connection.createAppender("dictionary")) {
            for (String service :
                    intervals.stream().map(Interval::service).distinct().toList()) {
                Dictionary dictionary = segment.dictionary(service);
                byte[] additions = dictionary.takeAdditions();
                if (additions.length > 0) {
                    table.beginRow()
                            .append(service)
                            .append(dictionary.parts())
                            .append(additions)
                            .endRow();
                }
            }
            table.flush();
        }
    }

    private void tables(List<Interval> intervals, boolean upgraded) throws SQLException {
        Map<Table, List<List<Object>>> rows = new EnumMap<>(Table.class);
        for (Interval interval : intervals) {
            long write = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
            TableRows.of(
                    interval,
                    write,
                    upgraded ? 0 : write,
                    (table, row) -> rows.computeIfAbsent(table, added -> new ArrayList<>())
                            .add(row));
        }
        for (var own : rows.entrySet()) {
            try (DuckDBAppender table = connection.createAppender(own.getKey().sqlName())) {
                for (List<Object> row : own.getValue()) {
                    table.beginRow();
                    for (Object value : row) {
                        append(table, value);
                    }
                    table.endRow();
                }
                table.flush();
            }
        }
    }

    private static void append(DuckDBAppender table, Object value) throws SQLException {
        if (value instanceof Long number) {
            table.append(number.longValue());
        } else if (value instanceof String text) {
            table.append(text);
        } else if (value instanceof byte[] bytes) {
            table.append(bytes);
        } else if (value instanceof long[] numbers) {
            table.append(numbers);
        } else if (value instanceof double[] reals) {
            table.append(reals);
        } else {
            table.append((Collection<?>) value);
        }
    }
}
