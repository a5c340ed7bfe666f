package dev.dwell.duckdb;

import com.github.benmanes.caffeine.cache.Cache;
import dev.dwell.server.ingest.Backfill;
import dev.dwell.server.store.Schema;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.ServiceSpan;
import dev.dwell.server.store.Sql;
import dev.dwell.server.store.UnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** One file: the batches that arrived in one window. Only the newest is written to. */
final class Segment {
    /** Enough for long runs of each series, and few enough that sorting holds up ingest for about a second. */
    static final int SORTED_AT_ONCE = 1_000_000;

    /** Held for reading by a query of rollups, whose statements must all see the same rows. */
    final ReadWriteLock commits = new ReentrantReadWriteLock();

    private final Database database;
    private final long begunMs;
    private final Map<String, ServiceSpan> spans = new ConcurrentHashMap<>();
    private final Cache<String, Dictionary> sealedDictionaries;

    /** While the segment is written to, its dictionaries hold what the file does not yet, so none may be evicted. */
    private volatile @Nullable Map<String, Dictionary> openDictionaries = new ConcurrentHashMap<>();

    private volatile boolean dropped;
    private long arrivals;

    Segment(Database database, Path file, long begunMs, int blockBytes, Cache<String, Dictionary> sealedDictionaries)
            throws SQLException, IOException {
        this.database = database;
        this.begunMs = begunMs;
        this.sealedDictionaries = sealedDictionaries;
        database.attach(file, catalog(), blockBytes);
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String schema : List.of("001-segment.sql", "002-intervals.sql")) {
                statement.execute("BEGIN;" + String.join(";", Schema.statements(Segment.class, schema)) + "; COMMIT");
            }
        }
        upgrade();
        readSpans();
        query(new Sql("SELECT coalesce(sum(len(stack)), 0)::BIGINT FROM arrivals"), row -> arrived(row.getLong(1)));
    }

    private void upgrade() throws SQLException {
        try {
            new Backfill((sql, each) -> unchecked(() -> query(sql, row -> each.accept(new ResultRow(row)))), false)
                    .run(old -> unchecked(() -> SegmentWriter.write(
                            this, old.stream().map(Backfill.Old::interval).toList(), true)));
        } catch (ResultRow.Failure e) {
            throw e.cause;
        }
    }

    private interface Work {
        void run() throws SQLException, IOException;
    }

    private static void unchecked(Work work) {
        try {
            work.run();
        } catch (SQLException | IOException e) {
            throw new ResultRow.Failure(e instanceof SQLException own ? own : new SQLException(e));
        }
    }

    void readSpans() throws SQLException, IOException {
        Map<String, ServiceSpan> stored = new HashMap<>();
        query(
                new Sql("SELECT service, min(start_ms), max(end_ms) FROM intervals GROUP BY service"),
                row -> stored.put(row.getString(1), new ServiceSpan(row.getString(1), row.getLong(2), row.getLong(3))));
        spans.putAll(stored);
        spans.keySet().retainAll(stored.keySet());
    }

    long begunMs() {
        return begunMs;
    }

    Collection<ServiceSpan> spans() {
        return spans.values();
    }

    void include(ServiceSpan span) {
        spans.merge(span.service(), span, ServiceSpan::plus);
    }

    boolean overlaps(Selection selection) {
        return spans().stream()
                .anyMatch(span ->
                        (selection.service().isEmpty() || selection.service().equals(span.service()))
                                && span.toMs() >= selection.fromMs()
                                && span.fromMs() < selection.toMs());
    }

    DuckDBConnection connect() throws SQLException {
        return database.connect(catalog());
    }

    /** A segment that was dropped meanwhile has no rows. */
    void query(Sql sql, Database.RowReader each) throws SQLException, IOException {
        try {
            database.query(catalog(), sql, each);
        } catch (SQLException e) {
            if (!dropped) {
                throw e;
            }
        }
    }

    /** It has every id in the rows that were committed before this call. */
    Dictionary dictionary(String service) {
        Map<String, Dictionary> open = openDictionaries;
        return open != null
                ? open.computeIfAbsent(service, this::load)
                : sealedDictionaries.get(cacheKey(service), key -> load(service));
    }

    long openDictionaryBytes() {
        Map<String, Dictionary> open = openDictionaries;
        return open == null
                ? 0
                : open.values().stream().mapToLong(Dictionary::bytes).sum();
    }

    /** Every service's at once, in one pass where asking for each would make one each. Before any write or query. */
    void loadDictionaries() throws SQLException, IOException {
        Map<String, Dictionary> open = Objects.requireNonNull(openDictionaries);
        query(
                new Sql("SELECT service, additions FROM dictionary ORDER BY service, part"),
                row -> open.computeIfAbsent(row.getString(1), service -> new Dictionary())
                        .replay(row.getBytes(2)));
    }

    private Dictionary load(String service) {
        Dictionary dictionary = new Dictionary();
        try {
            query(
                    new Sql("SELECT additions FROM dictionary WHERE service = ? ORDER BY part", service),
                    row -> dictionary.replay(row.getBytes(1)));
        } catch (SQLException | IOException e) {
            throw new UnavailableException("cannot read the stacks of " + service + ": " + e.getMessage(), e);
        }
        return dictionary;
    }

    /** Ends writing. */
    void seal() {
        Map<String, Dictionary> open = openDictionaries;
        if (open != null) {
            open.forEach((service, dictionary) -> sealedDictionaries.put(cacheKey(service), dictionary));
        }
        openDictionaries = null;
    }

    void arrived(long samples) {
        arrivals += samples;
    }

    /** Sorts the arrivals into the samples, if there are this many. */
    void sortArrivals(int least) throws SQLException {
        if (arrivals >= least) {
            try (Connection connection = connect();
                    Statement statement = connection.createStatement()) {
                statement.execute(
                        "BEGIN; INSERT INTO samples FROM arrived_samples ORDER BY series, time_ms; TRUNCATE arrivals; COMMIT");
            }
            arrivals = 0;
            checkpoint();
        }
    }

    /** Moves what the log holds into the file, compressed. */
    void checkpoint() throws SQLException {
        database.execute("CHECKPOINT " + catalog());
    }

    void drop() throws SQLException {
        dropped = true;
        spans.keySet().forEach(service -> sealedDictionaries.invalidate(cacheKey(service)));
        database.detach(catalog());
    }

    private String cacheKey(String service) {
        return begunMs + "/" + service;
    }

    private String catalog() {
        return catalog(begunMs);
    }

    static String catalog(long begunMs) {
        return "segment_" + begunMs;
    }
}
