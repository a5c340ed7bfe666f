package dev.dwell.duckdb;

import dev.dwell.core.BadInputException;
import dev.dwell.core.source.Interval;
import dev.dwell.server.store.Gap;
import dev.dwell.server.store.NewGapException;
import dev.dwell.server.store.Row;
import dev.dwell.server.store.SampleQuery;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.ServiceSpan;
import dev.dwell.server.store.Sql;
import dev.dwell.server.store.Store;
import dev.dwell.server.store.Table;
import dev.dwell.server.store.TooHeavyException;
import dev.dwell.server.store.UnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The store of a single node. */
public final class DuckDbStore implements Store {
    private static final Logger LOG = LoggerFactory.getLogger(DuckDbStore.class);

    /** Writing stops while less is free, so that a checkpoint or a restart always has room. */
    private static final long RESERVE_BYTES = 64 << 20;

    private final DataFolder folder;
    private final Limits limits;
    private final Clock clock;
    private final int threads;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "dwell-retention"));
    private volatile Segments segments;
    private volatile LongSupplier otherBytes = () -> 0;

    /** Why the last write failed, until the files have been opened afresh. */
    private volatile @Nullable UnavailableException failure;

    /** @param maxBytes {@link Long#MAX_VALUE} for no limit */
    public record Limits(Duration retention, long maxBytes) {}

    private interface SegmentWork {
        void on(Segment segment) throws SQLException, IOException;
    }

    /** With half the CPUs. The rest are for decoding, and on two CPUs a second thread makes a write cost half as much again. */
    public DuckDbStore(Path data, Limits limits, Clock clock) {
        this(data, limits, clock, Math.max(1, Runtime.getRuntime().availableProcessors() / 2));
    }

    DuckDbStore(Path data, Limits limits, Clock clock, int threads) {
        this.threads = threads;
        this.folder = new DataFolder(data);
        this.limits = limits;
        this.clock = clock;
        try {
            segments = new Segments(folder, limits, clock, threads);
        } catch (SQLException | IOException e) {
            throw new BadInputException("cannot open the data in " + folder + ": " + Database.firstLine(e), e);
        }
        var unused = timer.scheduleWithFixedDelay(this::tidy, 0, 1, TimeUnit.SECONDS);
    }

    @Override
    public synchronized Set<Interval.Id> write(List<Interval> batches) {
        tidy();
        checkWritable();
        Set<Interval.Id> known = known(batches);
        try {
            SegmentWriter.write(
                    segments.newest(),
                    batches.stream()
                            .filter(batch -> !known.contains(batch.id()))
                            .toList(),
                    false);
        } catch (SQLException | IOException | RuntimeException | OutOfMemoryError e) {
            throw failed(e);
        }
        return known;
    }

    private Set<Interval.Id> known(List<Interval> batches) {
        var ends = batches.stream().mapToLong(Interval::endMs).summaryStatistics();
        Selection window = batches.stream().allMatch(batch -> batch.id().hasFixedEnd())
                ? new Selection("", ends.getMin(), ends.getMax() + 1, Map.of())
                : new Selection("", 0, Selection.END_MS, Map.of());
        Set<Interval.Id> asked = batches.stream().map(Interval::id).collect(Collectors.toSet());
        Set<Interval.Id> known = new HashSet<>();
        Sql sql = new Sql(
                "SELECT instance, sequence FROM intervals WHERE end_ms >= ? AND end_ms < ? AND sequence IN ?",
                window.fromMs(),
                window.toMs(),
                asked.stream().mapToLong(Interval.Id::sequence).toArray());
        try {
            query(window, sql, row -> known.add(new Interval.Id(row.text(), row.number())));
        } catch (NewGapException e) {
            return known(batches);
        }
        known.retainAll(asked);
        return known;
    }

    private synchronized void tidy() {
        if (timer.isShutdown()) {
            return; // It waited for this lock while the store was closed.
        }
        try {
            UnavailableException last = failure;
            if (last != null) {
                // The engine may have shut itself off, and the dictionaries are ahead of the files.
                segments.closeAfter(last);
                segments = new Segments(folder, limits, clock, threads);
                failure = null;
            }
            segments.tidy(otherBytes.getAsLong());
        } catch (SQLException | IOException | RuntimeException e) {
            boolean first = failure == null;
            String message = failed(e).getMessage();
            if (first) {
                LOG.warn("{}", message);
            }
        }
    }

    private UnavailableException failed(Throwable cause) {
        UnavailableException wrapped =
                new UnavailableException("cannot write to " + folder + ": " + Database.firstLine(cause), cause);
        failure = wrapped;
        return wrapped;
    }

    @Override
    public void checkWritable() {
        if (folder.freeBytes() < RESERVE_BYTES) {
            throw UnavailableException.exhausted(
                    "the disk that holds " + folder + " is full; free some space, or set --max-disk");
        }
        UnavailableException last = failure;
        if (last != null) {
            throw last;
        }
    }

    @Override
    public List<ServiceSpan> services() {
        Map<String, ServiceSpan> spans = new TreeMap<>();
        segments.all()
                .forEach(segment ->
                        segment.spans().forEach(span -> spans.merge(span.service(), span, ServiceSpan::plus)));
        return List.copyOf(spans.values());
    }

    @Override
    public void removeInstance(String service, String instance) {
        erase(service, segment -> SegmentEraser.instance(segment, service, instance));
    }

    @Override
    public void removeRollups(String service, long[] versions) {
        erase(service, segment -> SegmentEraser.rollups(segment, service, versions));
    }

    private synchronized void erase(String service, SegmentWork work) {
        inSegments(new Selection(service, 0, Selection.END_MS, Map.of()), work);
    }

    /** Has other files count toward this store's limit on the disk. */
    void leaveRoomFor(LongSupplier bytes) {
        otherBytes = bytes;
    }

    @Override
    public void query(Selection where, Sql sql, Consumer<Row> each) {
        inSegments(where, segment -> segment.query(sql, row -> each.accept(new ResultRow(row))));
    }

    @Override
    public String unnest(Table table, String list, String otherList) {
        return "(SELECT * REPLACE (unnest(%s) AS %1$s, unnest(%s) AS %2$s) FROM %s)"
                .formatted(list, otherList, table.sqlName());
    }

    @Override
    public boolean holdsRepeats() {
        return false;
    }

    @Override
    public void samples(SampleQuery query, SampleSums into) {
        inSegments(query.selection(), segment -> new SampleReader(segment, query, into).read());
    }

    private void inSegments(Selection selection, SegmentWork work) {
        long deadline = System.nanoTime() + QUERY_TIME.toNanos();
        try {
            for (Segment segment : segments.all()) {
                if (System.nanoTime() - deadline > 0) {
                    throw TooHeavyException.time();
                }
                if (segment.overlaps(selection)) {
                    inSegment(segment, work);
                }
            }
        } catch (SQLException | IOException e) {
            if (e instanceof SQLTimeoutException || Database.firstLine(e).contains("INTERRUPT")) {
                throw TooHeavyException.time();
            }
            if (Database.firstLine(e).contains("Out of Memory")) {
                throw TooHeavyException.memory();
            }
            throw new UnavailableException("cannot read " + folder + ": " + Database.firstLine(e), e);
        }
    }

    private void inSegment(Segment segment, SegmentWork work) throws SQLException, IOException {
        try {
            work.on(segment);
        } catch (SQLException | UnavailableException e) {
            if (!Database.isDamage(e)) {
                throw e;
            }
            setAside(segment, e);
            throw new NewGapException(e);
        }
    }

    private synchronized void setAside(Segment segment, Exception damage) {
        try {
            segments.setAside(segment, damage);
        } catch (SQLException | IOException e) {
            throw failed(e);
        }
    }

    @Override
    public List<Gap> gaps() {
        return segments.gaps();
    }

    @Override
    public long storedBytes() {
        return segments.bytes();
    }

    @Override
    public synchronized void close() {
        timer.shutdownNow();
        try (folder) {
            segments.close();
        } catch (SQLException | IOException e) {
            LOG.warn("Could not close {}: {}", folder, Database.firstLine(e));
        }
    }
}
