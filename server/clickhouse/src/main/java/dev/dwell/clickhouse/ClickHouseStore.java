package dev.dwell.clickhouse;

import com.carrotsearch.hppc.LongHashSet;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.CodedInputStream;
import dev.dwell.core.profile.Context;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.server.store.BatchId;
import dev.dwell.server.store.DecodedBatch;
import dev.dwell.server.store.Fields;
import dev.dwell.server.store.Hashes;
import dev.dwell.server.store.InstanceActivity;
import dev.dwell.server.store.SampleQuery;
import dev.dwell.server.store.SampleQuery.Dimension;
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
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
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

    /** As many instance names as fit in one parameter of a request. */
    private static final int MAX_INSTANCE_CHARACTERS = 15_000;

    private final ClickHouseSettings settings;
    private final Clock clock;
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
    public ClickHouseStore(ClickHouseSettings settings, @Nullable Duration retention, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        servers = new Servers(settings);
        for (int server = 0; server < servers.count(); server++) {
            new Migration(servers, server, settings).apply(retention);
        }
    }

    @Override
    public synchronized Set<BatchId> write(List<DecodedBatch> batches) {
        long day = clock.millis() / Duration.ofDays(1).toMillis();
        if (day != today || writtenToday.size() > MAX_REMEMBERED) {
            writtenToday.release();
            today = day;
        }
        // This only saves space: queries would not count a second copy.
        Set<BatchId> known = known(batches);
        try {
            Attempt attempt = new Attempt(writtenToday, clock.millis());
            for (DecodedBatch batch : batches) {
                if (!known.contains(batch.id())) {
                    attempt.add(batch, random.nextLong());
                }
            }
            attempt.insert(servers);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return known;
    }

    private Set<BatchId> known(List<DecodedBatch> batches) {
        Set<BatchId> known = new HashSet<>();
        Select select = new Select(
                "SELECT instance, sequence FROM " + name(ClickHouseTable.BATCHES) + " WHERE end_ms IN ?",
                batches.stream().mapToLong(DecodedBatch::endMs).toArray());
        batches.stream()
                .filter(batch -> !batch.hasFixedEnd())
                .forEach(batch -> select.add(
                        "OR (service = ? AND instance = ?)",
                        batch.service(),
                        batch.id().instance()));
        servers.query(select, row -> known.add(new BatchId(row.readString(), row.readFixed64())));
        known.retainAll(batches.stream().map(DecodedBatch::id).collect(Collectors.toSet()));
        return known;
    }

    @Override
    public void checkWritable() {
        servers.query(
                new Select("SELECT count() FROM " + name(ClickHouseTable.BATCHES)), CodedInputStream::readFixed64);
    }

    @Override
    public List<ServiceSpan> services() {
        List<ServiceSpan> spans = new ArrayList<>();
        servers.query(
                new Select("SELECT service, min(start_ms), max(end_ms) FROM " + name(ClickHouseTable.BATCHES)
                        + " GROUP BY service ORDER BY service"),
                row -> spans.add(new ServiceSpan(row.readString(), row.readFixed64(), row.readFixed64())));
        return spans;
    }

    @Override
    public List<InstanceActivity> instances(Selection selection) {
        List<InstanceActivity> found = new ArrayList<>();
        Select select = new Select(
                "SELECT service, instance, sumIf(request_count, start_ms >= ?), sumIf(slow_count, start_ms >= ?)",
                selection.fromMs(),
                selection.fromMs());
        counted(overlapping(select, ClickHouseTable.BATCHES, selection), selection)
                .add("AND end_ms < ?", selection.toMs());
        servers.query(
                select.add("GROUP BY service, instance"),
                row -> found.add(new InstanceActivity(
                        row.readString(), row.readString(), row.readFixed64(), row.readFixed64())));
        return found;
    }

    @Override
    public List<Tally> tallies(Selection selection) {
        TallySums tallies = new TallySums();
        Select select = new Select(
                "SELECT service, series, account, labels, min(start_ms), max(end_ms), " + sum("weight")
                        + ", sum(duration), sum(process_cpu), sum(covered_cpu), sum(judged_weight), sum(biased_weight), count()");
        counted(overlapping(select, ClickHouseTable.TALLIES, selection.withoutLabels()), selection);
        servers.query(select.add("GROUP BY service, series, account, labels"), row -> {
            tallies.add(
                    Tally.parse(
                            row.readString(),
                            row.readString(),
                            row.readString(),
                            row.readString(),
                            row.readFixed64(),
                            row.readFixed64(),
                            amounts(row)),
                    row.readFixed64());
        });
        return tallies.build();
    }

    private static long[] amounts(CodedInputStream row) throws IOException {
        long[] amounts = new long[Tally.AMOUNTS];
        for (int at = 0; at < amounts.length; at++) {
            amounts[at] = row.readFixed64();
        }
        return amounts;
    }

    @Override
    public BitSet recordedSteps(Selection selection, Set<Series> series, long stepMs) {
        BitSet steps = new BitSet();
        long from = selection.fromMs();
        Select select = new Select(
                "SELECT DISTINCT toInt32(intDiv(greatest(start_ms - ?, 0), ?)), toInt32(intDiv(least(end_ms, ?) - ?, ?))",
                from,
                stepMs,
                selection.toMs() - 1,
                from,
                stepMs);
        counted(overlapping(select, ClickHouseTable.TALLIES, selection), selection)
                .add("AND series GLOBAL IN ?", series.stream().map(Series::key).collect(Collectors.toSet()));
        servers.query(select, row -> steps.set(row.readFixed32(), row.readFixed32() + 1));
        return steps;
    }

    @Override
    public void samples(SampleQuery query, SampleSums into) {
        Selection selection = query.selection();
        List<Sum> sums = sums(query);
        int[] nodes = new int[sums.size()];
        if (query.by().contains(Dimension.STACK) && !sums.isEmpty()) {
            StackCache cache = stacks.get(selection.service(), service -> new StackCache(servers, settings, service));
            StackCache.Resolved resolved = cache.resolve(
                    sums.stream().mapToLong(Sum::stack).toArray(),
                    select -> matching(select.add("(SELECT stack"), query).add(")"));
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
                    selection.fromMs() + sum.step() * query.stepMs());
        }
    }

    private List<Sum> sums(SampleQuery query) {
        Select select = new Select("SELECT " + sum("weight") + ", " + sum("events"));
        for (Dimension dimension : Dimension.values()) {
            if (!query.by().contains(dimension)) {
                select.add(dimension == Dimension.TIME || dimension == Dimension.STACK ? ", toInt64(0)" : ", ''");
            } else if (dimension == Dimension.TIME) {
                select.add(", intDiv(time_ms - ?, ?)", query.selection().fromMs(), query.stepMs());
            } else {
                select.add(", " + dimension.name().toLowerCase(Locale.ROOT));
            }
        }
        counted(matching(select, query), query.selection()).add("GROUP BY ALL HAVING count() > 0");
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

    private Select matching(Select select, SampleQuery query) {
        Selection selection = query.selection();
        select.add(
                        "FROM " + name(ClickHouseTable.SAMPLES)
                                + " WHERE service = ? AND series = ? AND time_ms >= ? AND time_ms < ?",
                        selection.service(),
                        query.series().key(),
                        selection.fromMs(),
                        selection.toMs())
                .andEquals("request", query.request())
                .andLabels(selection.labels());
        return query.trace().isEmpty() ? select : select.add("AND trace = ?", Hashes.of(query.trace()));
    }

    @Override
    public void parts(Selection selection, StoredPart part, Consumer<Batch> each) {
        Select select = counted(ending(part.column(), selection), selection).add("AND notEmpty(" + part.column() + ")");
        servers.query(select, row -> each.accept(StoredPart.parse(row.readByteArray())));
    }

    @Override
    public void cutRequestCounts(Selection selection, Consumer<Batch> each) {
        Select select = overlapping(new Select("SELECT requests"), ClickHouseTable.BATCHES, selection)
                .add("AND (start_ms < ? OR end_ms >= ?) AND request_count > 0", selection.fromMs(), selection.toMs());
        servers.query(counted(select, selection), row -> each.accept(StoredPart.parse(row.readByteArray())));
    }

    @Override
    public List<Batch> latestStatus(Selection selection) {
        List<Batch> latest = new ArrayList<>();
        servers.query(
                ending("argMax(status, end_ms)", selection).add("AND notEmpty(status) GROUP BY service, instance"),
                row -> latest.add(StoredPart.parse(row.readByteArray())));
        return latest;
    }

    @Override
    public List<SlowKey> slowRequests(SlowQuery query) {
        List<SlowKey> keys = new ArrayList<>();
        Select select = overlapping(
                        new Select("SELECT DISTINCT service, instance, id, start_ms"),
                        ClickHouseTable.SLOW_REQUESTS,
                        query.selection())
                .andEquals("id", query.id())
                .andEquals("name", query.name())
                .andEquals("trace", query.trace())
                .add(query.tailCondition())
                .add("ORDER BY start_ms DESC, id LIMIT ?", query.limit());
        servers.query(
                select,
                row -> keys.add(new SlowKey(row.readString(), row.readString(), row.readString(), row.readFixed64())));
        return keys;
    }

    @Override
    public void slowFragments(SlowKey.Group requests, Consumer<Batch> each) {
        Select select = ending(
                        "slow", new Selection(requests.service(), requests.firstStartMs(), Long.MAX_VALUE, Map.of()))
                .add("AND slow_from_ms <= ? AND notEmpty(slow)", requests.lastStartMs());
        if (String.join(",", requests.instances()).length() < MAX_INSTANCE_CHARACTERS) {
            select.add("AND instance GLOBAL IN ?", requests.instances());
        }
        servers.query(
                select.add("LIMIT 1 BY instance, sequence"), row -> each.accept(StoredPart.parse(row.readByteArray())));
    }

    @Override
    public long storedBytes() {
        long[] bytes = {0};
        for (int server = 0; server < servers.count(); server++) {
            Select select = new Select(
                    "SELECT sum(bytes_on_disk) FROM parts WHERE active AND database = ?", settings.database());
            servers.query(server, "system", select, row -> bytes[0] += row.readFixed64());
        }
        return bytes[0];
    }

    private Select ending(String columns, Selection selection) {
        return new Select(
                        "SELECT " + columns + " FROM " + name(ClickHouseTable.BATCHES)
                                + " WHERE end_ms >= ? AND end_ms < ?",
                        selection.fromMs(),
                        selection.toMs())
                .andEquals("service", selection.service())
                .andLabels(selection.labels());
    }

    private Select overlapping(Select select, ClickHouseTable table, Selection selection) {
        return select.add(
                        "FROM " + name(table) + " WHERE end_ms >= ? AND start_ms < ?",
                        selection.fromMs(),
                        selection.toMs())
                .andEquals("service", selection.service())
                .andLabels(selection.labels());
    }

    /** Narrows to the rows of one finished attempt for each batch. */
    private Select counted(Select select, Selection selection) {
        return overlapping(
                        select.add("AND write GLOBAL IN (SELECT min(write)"),
                        ClickHouseTable.BATCHES,
                        selection.withoutLabels())
                .add("GROUP BY instance, sequence)");
    }

    /** A sum that fails where a plain one would wrap around. */
    private static String sum(String column) {
        return "accurateCast(sum(toInt128(" + column + ")), 'Int64')";
    }

    private String name(ClickHouseTable table) {
        return table.name(settings);
    }

    @Override
    public void close() {
        servers.close();
    }
}
