package dev.dwell.clickhouse;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.CodedInputStream;
import dev.dwell.core.profile.Context;
import dev.dwell.core.source.Dimension;
import dev.dwell.core.source.Interval;
import dev.dwell.server.ingest.Backfill;
import dev.dwell.server.store.Fields;
import dev.dwell.server.store.Hashes;
import dev.dwell.server.store.Row;
import dev.dwell.server.store.SampleQuery;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.ServiceSpan;
import dev.dwell.server.store.Sql;
import dev.dwell.server.store.Store;
import dev.dwell.server.store.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A store that any number of nodes may read and write at once. */
public final class ClickHouseStore implements Store {
    /** Bounds what a node remembers having written to the dictionaries; forgetting only costs writing again. */
    private static final int MAX_REMEMBERED = 3_000_000;

    private final ClickHouseSettings settings;
    private final Clock clock;
    private final boolean holdsRollups;
    private final Servers servers;
    private final SecureRandom random = new SecureRandom();
    private final LongHashSet writtenToday = new LongHashSet();
    private final Cache<String, StackCache> stacks = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / 4 / 1024)
            .weigher((String service, StackCache cache) -> (int) (cache.bytes() >> 10))
            .executor(Runnable::run)
            .build();
    private long today;

    private record Sum(long weight, long count, long step, long stack, Context context) {}

    /** @param retention becomes the tables' TTL; null on a node that only reads */
    public static ClickHouseStore raw(ClickHouseSettings settings, @Nullable Duration retention, Clock clock) {
        ClickHouseStore store = new ClickHouseStore(settings, "", retention, clock);
        new Backfill(store::query, true).run(store::upgrade);
        return store;
    }

    public static ClickHouseStore rollups(ClickHouseSettings settings, @Nullable Duration retention, Clock clock) {
        return new ClickHouseStore(settings, ClickHouseTable.ROLLUP, retention, clock);
    }

    private ClickHouseStore(ClickHouseSettings settings, String prefix, @Nullable Duration retention, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        holdsRollups = !prefix.isEmpty();
        servers = new Servers(settings, prefix);
        List<ClickHouseTable> tables = new ArrayList<>(ClickHouseTable.ALL);
        tables.addAll(holdsRollups ? List.of() : ClickHouseTable.OLD);
        for (int server = 0; server < servers.count(); server++) {
            new Migration(servers, server, settings).apply(tables, retention);
        }
    }

    private void upgrade(List<Backfill.Old> group) {
        Map<Interval.Id, Long> writes =
                group.stream().collect(Collectors.toMap(old -> old.interval().id(), Backfill.Old::samplesWrite));
        insert(group.stream().map(Backfill.Old::interval).toList(), writes);
    }

    @Override
    public synchronized Set<Interval.Id> write(List<Interval> intervals) {
        long day = clock.millis() / Duration.ofDays(1).toMillis();
        if (day != today || writtenToday.size() > MAX_REMEMBERED) {
            writtenToday.release();
            today = day;
        }
        // This only saves space: queries would not count a second copy.
        Set<Interval.Id> known = holdsRollups ? Set.of() : known(intervals);
        insert(
                intervals.stream()
                        .filter(interval -> !known.contains(interval.id()))
                        .toList(),
                Map.of());
        return known;
    }

    /** @param samplesWrites for the intervals whose samples are stored already */
    private void insert(List<Interval> intervals, Map<Interval.Id, Long> samplesWrites) {
        try {
            Attempt attempt = new Attempt(writtenToday, clock.millis());
            for (Interval interval : intervals) {
                long write = random.nextLong();
                attempt.add(interval, write, samplesWrites.getOrDefault(interval.id(), write));
            }
            attempt.insert(servers);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Set<Interval.Id> known(List<Interval> intervals) {
        Set<Interval.Id> known = new HashSet<>();
        Sql sql = new Sql("SELECT instance, sequence FROM @intervals WHERE end_ms IN ?", (Object)
                intervals.stream().mapToLong(Interval::endMs).toArray());
        intervals.stream()
                .filter(interval -> !interval.id().hasFixedEnd())
                .forEach(interval -> sql.add(
                        "OR (service = ? AND instance = ?)",
                        interval.service(),
                        interval.id().instance()));
        query(sql, row -> known.add(new Interval.Id(row.text(), row.number())));
        known.retainAll(intervals.stream().map(Interval::id).collect(Collectors.toSet()));
        return known;
    }

    @Override
    public void removeInstance(String service, String instance) {
        String label = Fields.labelSubstrings(Map.of("instance", instance)).get(0);
        ClickHouseTable.OLD.forEach(table -> delete(table, "service = ? AND position(labels, ?) > 0", service, label));
        remove(service, "instance = ?", instance);
    }

    @Override
    public void removeRollups(String service, long[] versions) {
        remove(service, "sequence IN ?", versions);
    }

    /** A rollup's intervals go first, so that no part of it is ever read. An instance's go last, so that a second try finds it. */
    private void remove(String service, String condition, Object value) {
        LongArrayList writes = new LongArrayList();
        query(
                new Sql(
                        "SELECT write, samples_write FROM @intervals WHERE service = ? AND " + condition,
                        service,
                        value),
                row -> writes.add(row.number(), row.number()));
        List<ClickHouseTable> tables = new ArrayList<>(ClickHouseTable.ALL);
        tables.removeAll(List.of(ClickHouseTable.FRAMES, ClickHouseTable.STACKS));
        if (holdsRollups) {
            delete(ClickHouseTable.of(Table.INTERVALS), "service = ? AND " + condition, service, value);
        }
        for (ClickHouseTable table : tables) {
            Sql.chunks(Arrays.stream(writes.toArray()).distinct().toArray())
                    .forEach(some -> delete(table, "service = ? AND write IN ?", service, some));
        }
    }

    private void delete(ClickHouseTable table, String condition, Object... values) {
        Sql sql = new Sql(
                "ALTER TABLE " + servers.local(table) + " DELETE WHERE " + condition + " SETTINGS mutations_sync = 1",
                values);
        for (int server = 0; server < servers.count(); server++) {
            servers.query(server, settings.database(), sql, CodedInputStream::readRawByte);
        }
    }

    @Override
    public void checkWritable() {
        query(new Sql("SELECT count() FROM @intervals"), Row::number);
    }

    @Override
    public List<ServiceSpan> services() {
        List<ServiceSpan> spans = new ArrayList<>();
        query(
                new Sql("SELECT service, min(start_ms), max(end_ms) FROM @intervals GROUP BY service ORDER BY service"),
                row -> spans.add(new ServiceSpan(row.text(), row.number(), row.number())));
        return spans;
    }

    @Override
    public void query(Selection where, Sql sql, Consumer<Row> each) {
        query(sql, each);
    }

    private void query(Sql sql, Consumer<Row> each) {
        servers.query(sql, row -> each.accept(new BinaryRow(row)));
    }

    @Override
    public String unnest(Table table, String list, String otherList) {
        return "@" + table.sqlName() + " ARRAY JOIN " + list + ", " + otherList;
    }

    @Override
    public boolean holdsRepeats() {
        return true;
    }

    @Override
    public void samples(SampleQuery query, SampleSums into) {
        Selection selection = query.selection();
        List<Sum> sums = sums(query);
        int[] nodes = new int[sums.size()];
        if (query.by().contains(Dimension.STACK) && !sums.isEmpty()) {
            StackCache cache = stacks.get(selection.service(), service -> new StackCache(servers, service));
            StackCache.Resolved resolved =
                    cache.resolve(sums.stream().mapToLong(Sum::stack).toArray(), select -> matching(select, query));
            // Putting it back weighs it again.
            stacks.put(selection.service(), cache);
            IntUnaryOperator copy = into.copier(resolved.stacks());
            Arrays.setAll(nodes, row -> copy.applyAsInt(resolved.nodes()[row]));
        }
        for (int row = 0; row < nodes.length; row++) {
            Sum sum = sums.get(row);
            into.add(
                    nodes[row],
                    sum.context(),
                    sum.weight(),
                    sum.count(),
                    query.originMs() + sum.step() * query.stepMs());
        }
    }

    private List<Sum> sums(SampleQuery query) {
        Sql select = new Sql("SELECT total(weight), total(events)");
        for (Dimension dimension : Dimension.values()) {
            if (!query.by().contains(dimension)) {
                select.add(dimension == Dimension.TIME || dimension == Dimension.STACK ? ", toInt64(0)" : ", ''");
            } else if (dimension == Dimension.TIME) {
                select.add(", intDiv(time_ms - ?, ?)", query.originMs(), query.stepMs());
            } else if (dimension == Dimension.LABELS) {
                select.add(", replaceRegexpAll(labels, ?, '')", Fields.JVM_LABEL);
            } else {
                select.add(", " + dimension.name().toLowerCase(Locale.ROOT));
            }
        }
        counted(matching(select, query), query).add("GROUP BY ALL HAVING count() > 0");
        List<Sum> sums = new ArrayList<>();
        Map<List<String>, Context> contexts = new HashMap<>();
        servers.query(select, row -> {
            sums.add(new Sum(
                    row.readFixed64(),
                    row.readFixed64(),
                    row.readFixed64(),
                    row.readFixed64(),
                    contexts.computeIfAbsent(
                            List.of(
                                    row.readString(),
                                    row.readString(),
                                    row.readString(),
                                    row.readString(),
                                    row.readString()),
                            texts -> new Context(
                                    texts.get(0),
                                    texts.get(1),
                                    texts.get(2),
                                    texts.get(3),
                                    query.trace(),
                                    Fields.toLabels(texts.get(4))))));
            SampleSums.checkRoom(2L * sums.size() + 8L * contexts.size());
        });
        return sums;
    }

    private static Sql matching(Sql select, SampleQuery query) {
        Selection selection = query.selection();
        select.add(
                        "FROM @samples WHERE service = ? AND series = ? AND time_ms >= ? AND time_ms < ?",
                        selection.service(),
                        Fields.ofSeries(query.series()),
                        selection.fromMs(),
                        selection.toMs())
                .andEquals("request", query.request());
        Fields.labelSubstrings(selection.labels())
                .forEach(substring -> select.add("AND position(labels, ?) > 0", substring));
        return query.trace().isEmpty() ? select : select.add("AND trace = ?", Hashes.of(query.trace()));
    }

    /** Narrows to the samples of one finished attempt for each interval. */
    private static Sql counted(Sql select, SampleQuery query) {
        Selection selection = query.selection();
        select.add(
                "AND write IN (SELECT argMin(samples_write, write) FROM @intervals WHERE service = ? AND end_ms >= ? AND start_ms < ?",
                selection.service(),
                selection.fromMs(),
                selection.toMs());
        if (query.versions() != null) {
            select.add("AND sequence IN ?", (Object) query.versions());
        }
        return select.add("GROUP BY instance, sequence)");
    }

    @Override
    public long storedBytes() {
        long[] bytes = {0};
        Sql sql = new Sql(
                "SELECT sum(bytes_on_disk) FROM parts WHERE active AND database = ? AND startsWith(table, ?) = ?",
                settings.database(),
                ClickHouseTable.ROLLUP,
                holdsRollups ? 1 : 0);
        for (int server = 0; server < servers.count(); server++) {
            servers.query(server, "system", sql, row -> bytes[0] += row.readFixed64());
        }
        return bytes[0];
    }

    @Override
    public void close() {
        servers.close();
    }
}
