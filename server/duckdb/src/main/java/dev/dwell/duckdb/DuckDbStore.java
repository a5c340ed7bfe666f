package dev.dwell.duckdb;

import dev.dwell.core.BadInputException;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.server.store.BatchId;
import dev.dwell.server.store.DecodedBatch;
import dev.dwell.server.store.Gap;
import dev.dwell.server.store.InstanceActivity;
import dev.dwell.server.store.NewGapException;
import dev.dwell.server.store.SampleQuery;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Series;
import dev.dwell.server.store.ServiceSpan;
import dev.dwell.server.store.SlowKey;
import dev.dwell.server.store.SlowQuery;
import dev.dwell.server.store.Store;
import dev.dwell.server.store.StoredPart;
import dev.dwell.server.store.Tally;
import dev.dwell.server.store.TallySums;
import dev.dwell.server.store.TooHeavyException;
import dev.dwell.server.store.UnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Clock;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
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
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "dwell-retention"));
    private volatile Segments segments;

    /** Why the last write failed, until the files have been opened afresh. */
    private volatile @Nullable UnavailableException failure;

    /** @param maxBytes {@link Long#MAX_VALUE} for no limit */
    public record Limits(Duration retention, long maxBytes) {}

    private interface SegmentWork {
        void on(Segment segment) throws SQLException, IOException;
    }

    public DuckDbStore(Path data, Limits limits, Clock clock) {
        this.folder = new DataFolder(data);
        this.limits = limits;
        this.clock = clock;
        try {
            segments = new Segments(folder, limits, clock);
        } catch (SQLException | IOException e) {
            throw new BadInputException("cannot open the data in " + folder + ": " + Database.firstLine(e), e);
        }
        var unused = timer.scheduleWithFixedDelay(this::tidy, 0, 1, TimeUnit.SECONDS);
    }

    @Override
    public synchronized Set<BatchId> write(List<DecodedBatch> batches) {
        tidy();
        checkWritable();
        Set<BatchId> known = known(batches);
        try {
            SegmentWriter.write(
                    segments.newest(),
                    batches.stream()
                            .filter(batch -> !known.contains(batch.id()))
                            .toList());
        } catch (SQLException | IOException | RuntimeException | OutOfMemoryError e) {
            throw failed(e);
        }
        return known;
    }

    private Set<BatchId> known(List<DecodedBatch> batches) {
        var ends = batches.stream().mapToLong(DecodedBatch::endMs).summaryStatistics();
        Selection window = batches.stream().allMatch(DecodedBatch::hasFixedEnd)
                ? new Selection("", ends.getMin(), ends.getMax() + 1, Map.of())
                : since("", 0);
        Set<BatchId> asked = batches.stream().map(DecodedBatch::id).collect(Collectors.toSet());
        Set<BatchId> known = new HashSet<>();
        Sql sql = ending("SELECT instance, sequence", window)
                .add(
                        "AND list_contains(?, instance)",
                        asked.stream().map(BatchId::instance).distinct().toList());
        try {
            query(window, sql, row -> known.add(new BatchId(row.getString(1), row.getLong(2))));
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
                segments = new Segments(folder, limits, clock);
                failure = null;
            }
            segments.tidy();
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
    public List<InstanceActivity> instances(Selection selection) {
        Map<List<String>, InstanceActivity> found = new HashMap<>();
        Sql sql = overlapping(
                        "SELECT service, instance, sum(if(start_ms < ?, 0, request_count)),"
                                + " sum(if(start_ms < ?, 0, slow_count)) FROM batches",
                        selection,
                        selection.fromMs(),
                        selection.fromMs())
                .add("AND end_ms < ? GROUP BY ALL", selection.toMs());
        query(selection, sql, row -> {
            var activity = new InstanceActivity(row.getString(1), row.getString(2), row.getLong(3), row.getLong(4));
            found.merge(List.of(activity.service(), activity.instance()), activity, InstanceActivity::plus);
        });
        return List.copyOf(found.values());
    }

    @Override
    public List<Tally> tallies(Selection selection) {
        TallySums tallies = new TallySums();
        Sql sql = overlapping("""
                SELECT service, series, account, labels, min(start_ms), max(end_ms), sum(weight), sum(duration),
                    sum(process_cpu), sum(covered_cpu), sum(judged_weight), sum(biased_weight), count(*)
                FROM tallies""", selection.withoutLabels());
        query(selection, sql.add("GROUP BY ALL"), row -> {
            long[] amounts = new long[Tally.AMOUNTS];
            for (int at = 0; at < amounts.length; at++) {
                amounts[at] = row.getLong(7 + at);
            }
            tallies.add(
                    Tally.parse(
                            row.getString(1),
                            row.getString(2),
                            row.getString(3),
                            row.getString(4),
                            row.getLong(5),
                            row.getLong(6),
                            amounts),
                    row.getLong(7 + Tally.AMOUNTS));
        });
        return tallies.build();
    }

    @Override
    public BitSet recordedSteps(Selection selection, Set<Series> series, long stepMs) {
        BitSet steps = new BitSet();
        long from = selection.fromMs();
        Sql sql = overlapping(
                "SELECT DISTINCT greatest(start_ms - ?, 0) // ?, (least(end_ms, ?) - ?) // ? FROM tallies",
                selection,
                from,
                stepMs,
                selection.toMs() - 1,
                from,
                stepMs);
        sql.add("AND list_contains(?, series)", series.stream().map(Series::key).toList());
        query(selection, sql, row -> steps.set(row.getInt(1), row.getInt(2) + 1));
        return steps;
    }

    @Override
    public void samples(SampleQuery query, SampleSums into) {
        inSegments(query.selection(), segment -> new SampleReader(segment, query, into).read());
    }

    @Override
    public void parts(Selection selection, StoredPart part, Consumer<Batch> each) {
        Sql sql = ending("SELECT " + part.column(), selection).add("AND octet_length(" + part.column() + ") > 0");
        query(selection, sql, row -> each.accept(StoredPart.parse(row.getBytes(1))));
    }

    @Override
    public void cutRequestCounts(Selection selection, Consumer<Batch> each) {
        Sql sql = overlapping("SELECT requests FROM batches", selection)
                .add("AND (start_ms < ? OR end_ms >= ?) AND request_count > 0", selection.fromMs(), selection.toMs());
        query(selection, sql, row -> each.accept(StoredPart.parse(row.getBytes(1))));
    }

    @Override
    public List<Batch> latestStatus(Selection selection) {
        Map<List<String>, Batch> latest = new HashMap<>();
        Sql sql = ending("SELECT arg_max(status, end_ms)", selection)
                .add("AND octet_length(status) > 0 GROUP BY service, instance");
        query(selection, sql, row -> {
            Batch status = StoredPart.parse(row.getBytes(1));
            latest.merge(
                    List.of(status.getService(), status.getInstance()),
                    status,
                    (a, b) -> a.getEndUnixNanos() > b.getEndUnixNanos() ? a : b);
        });
        return List.copyOf(latest.values());
    }

    @Override
    public List<SlowKey> slowRequests(SlowQuery query) {
        Set<SlowKey> keys = new TreeSet<>(SlowKey.LATEST_FIRST);
        Sql sql = overlapping("SELECT DISTINCT service, instance, id, start_ms FROM slow_requests", query.selection())
                .andEquals("id", query.id())
                .andEquals("name", query.name())
                .andEquals("trace", query.trace())
                .add(query.tailCondition())
                .add("ORDER BY start_ms DESC, id LIMIT ?", query.limit());
        // A request may have begun before any batch that tells of it.
        query(
                since(query.selection().service(), query.selection().fromMs()),
                sql,
                row -> keys.add(new SlowKey(row.getString(1), row.getString(2), row.getString(3), row.getLong(4))));
        return keys.stream().limit(query.limit()).toList();
    }

    @Override
    public void slowFragments(SlowKey.Group requests, Consumer<Batch> each) {
        Selection since = since(requests.service(), requests.firstStartMs());
        Sql sql = ending("SELECT slow", since)
                .add(
                        "AND slow_from_ms <= ? AND list_contains(?, instance) AND octet_length(slow) > 0",
                        requests.lastStartMs(),
                        requests.instances());
        query(since, sql, row -> each.accept(StoredPart.parse(row.getBytes(1))));
    }

    private static Selection since(String service, long fromMs) {
        return new Selection(service, fromMs, Long.MAX_VALUE, Map.of());
    }

    private static Sql ending(String select, Selection selection) {
        return new Sql(select + " FROM batches WHERE end_ms >= ? AND end_ms < ?", selection.fromMs(), selection.toMs())
                .andEquals("service", selection.service())
                .andLabels(selection.labels());
    }

    private static Sql overlapping(String selectFrom, Selection selection, Object... parameters) {
        return new Sql(selectFrom, parameters)
                .add("WHERE end_ms >= ? AND start_ms < ?", selection.fromMs(), selection.toMs())
                .andEquals("service", selection.service())
                .andLabels(selection.labels());
    }

    private void query(Selection selection, Sql sql, Database.Row each) {
        inSegments(selection, segment -> segment.query(sql, each));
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
