package dev.dwell.duckdb;

import dev.dwell.server.store.DecodedBatch;
import dev.dwell.server.store.ServiceSpan;
import dev.dwell.server.store.StoredPart;
import dev.dwell.server.store.Tally;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Appends batches to a segment, in one transaction. After a failure the segment's dictionaries are of no use. */
final class SegmentWriter {
    private final Segment segment;
    private final DuckDBConnection connection;

    private SegmentWriter(Segment segment, DuckDBConnection connection) {
        this.segment = segment;
        this.connection = connection;
    }

    static void write(Segment segment, List<DecodedBatch> batches) throws SQLException, IOException {
        try (DuckDBConnection connection = segment.connect();
                Statement statement = connection.createStatement()) {
            SegmentWriter writer = new SegmentWriter(segment, connection);
            statement.execute("BEGIN");
            writer.samples(batches);
            writer.dictionaries(batches);
            writer.tallies(batches);
            writer.batches(batches);
            writer.slowRequests(batches);
            batches.forEach(batch -> segment.include(new ServiceSpan(batch.service(), batch.startMs(), batch.endMs())));
            statement.execute("COMMIT");
            segment.arrived(batches.stream()
                    .flatMap(batch -> batch.profiles().stream())
                    .mapToLong(samples -> samples.profile().size())
                    .sum());
        }
    }

    private void samples(List<DecodedBatch> batches) throws SQLException {
        try (DuckDBAppender table = connection.createAppender("arrivals")) {
            ArrivalRows rows = new ArrivalRows(table);
            for (DecodedBatch batch : batches) {
                rows.add(batch, segment.dictionary(batch.service()));
            }
            // Closing flushes too, but keeps quiet about a failure.
            table.flush();
        }
    }

    private void dictionaries(List<DecodedBatch> batches) throws SQLException, IOException {
        try (DuckDBAppender table = connection.createAppender("dictionary")) {
            for (DecodedBatch batch : batches) {
                Dictionary dictionary = segment.dictionary(batch.service());
                byte[] additions = dictionary.takeAdditions();
                if (additions.length > 0) {
                    table.beginRow()
                            .append(batch.service())
                            .append(dictionary.parts())
                            .append(additions)
                            .endRow();
                }
            }
            table.flush();
        }
    }

    private void tallies(List<DecodedBatch> batches) throws SQLException {
        try (DuckDBAppender table = connection.createAppender("tallies")) {
            for (DecodedBatch batch : batches) {
                for (DecodedBatch.Samples samples : batch.profiles()) {
                    Tally tally = samples.tally();
                    table.beginRow()
                            .append(batch.service())
                            .append(tally.series().key())
                            .append(tally.provenanceKey());
                    table.append(batch.labels()).append(batch.startMs()).append(batch.endMs());
                    for (long amount : tally.amounts()) {
                        table.append(amount);
                    }
                    table.endRow();
                }
            }
            table.flush();
        }
    }

    private void batches(List<DecodedBatch> batches) throws SQLException {
        try (DuckDBAppender table = connection.createAppender("batches")) {
            for (DecodedBatch batch : batches) {
                table.beginRow()
                        .append(batch.service())
                        .append(batch.id().instance())
                        .append(batch.id().sequence());
                table.append(batch.labels()).append(batch.startMs()).append(batch.endMs());
                table.append(batch.requestCount()).append(batch.slowCount()).append(batch.slowFromMs());
                for (StoredPart part : StoredPart.values()) {
                    table.append(part.extract(batch.source()));
                }
                table.endRow();
            }
            table.flush();
        }
    }

    private void slowRequests(List<DecodedBatch> batches) throws SQLException {
        try (DuckDBAppender table = connection.createAppender("slow_requests")) {
            for (DecodedBatch batch : batches) {
                for (DecodedBatch.SlowEntry slow : batch.slowEntries()) {
                    table.beginRow()
                            .append(batch.service())
                            .append(batch.id().instance())
                            .append(slow.id());
                    table.append(slow.name()).append(slow.trace()).append(slow.labels());
                    table.append(slow.startMs()).append(slow.endMs()).endRow();
                }
            }
            table.flush();
        }
    }
}
