package dev.dwell.server.ingest;

import static java.util.Objects.requireNonNull;

import dev.dwell.core.Note;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.source.Interval;
import dev.dwell.core.source.Series;
import dev.dwell.core.source.Tally;
import dev.dwell.formats.batch.BatchDecoder;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.server.store.Fields;
import dev.dwell.server.store.Row;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes intervals of the rows of schema 001, which it leaves as they are. It passes over what is done, so it can be cut
 * short, and run by several nodes at once.
 *
 * @param query runs SQL on one set of tables
 * @param hasWrites whether the old rows have the column {@code write}, and can hold repeats
 */
public record Backfill(BiConsumer<Sql, Consumer<Row>> query, boolean hasWrites) {
    private static final Logger LOG = LoggerFactory.getLogger(Backfill.class);
    private static final long MINUTE_MS = 60_000;
    private static final int BATCHES_AT_ONCE = 2_000;

    /** An interval without its samples, which stay where they are under this write. */
    public record Old(Interval interval, long samplesWrite) {}

    /** @param store takes each group in one write */
    public void run(Consumer<List<Old>> store) {
        Map<String, SortedMap<Long, Long>> left = new TreeMap<>();
        String byMinute = "SELECT service, intDiv(end_ms, 60000), count(*) FROM ";
        query.accept(
                new Sql(byMinute + "@batches GROUP BY ALL"),
                row -> left.computeIfAbsent(row.text(), added -> new TreeMap<>())
                        .put(row.number(), row.number()));
        if (left.isEmpty()) {
            return;
        }
        query.accept(
                new Sql(byMinute + "@intervals WHERE samples_write != write GROUP BY ALL"),
                row -> left.computeIfAbsent(row.text(), added -> new TreeMap<>())
                        .merge(row.number(), -row.number(), Long::sum));
        left.forEach((service, minutes) -> {
            minutes.values().removeIf(count -> count <= 0);
            if (!minutes.isEmpty()) {
                LOG.info(
                        "Upgrading {} batches of {}",
                        minutes.values().stream().mapToLong(Long::longValue).sum(),
                        service);
            }
            while (!minutes.isEmpty()) {
                long first = minutes.firstKey();
                long last = first;
                for (long count = 0;
                        count < BATCHES_AT_ONCE && !minutes.isEmpty();
                        count += requireNonNull(minutes.remove(last))) {
                    last = minutes.firstKey();
                }
                store.accept(read(new Selection(service, first * MINUTE_MS, (last + 1) * MINUTE_MS, Map.of())));
            }
        });
    }

    private List<Old> read(Selection window) {
        Set<Interval.Id> done = new HashSet<>();
        query.accept(
                in("SELECT instance, sequence FROM @intervals", window),
                row -> done.add(new Interval.Id(row.text(), row.number())));
        String key = "SELECT " + (hasWrites ? "write" : "0") + ", labels, start_ms, end_ms, ";
        Map<List<Object>, List<Tally>> tallies = new HashMap<>();
        query.accept(
                in(
                        key
                                + "series, account, weight, duration, process_cpu, covered_cpu, judged_weight, biased_weight FROM @tallies",
                        window),
                row -> tallies.computeIfAbsent(
                                List.of(row.number(), row.text(), row.number(), row.number()),
                                added -> new ArrayList<>())
                        .add(tally(row)));
        List<Old> found = new ArrayList<>();
        Sql batches = in(key + "instance, sequence, status, requests, resources, slow FROM @batches", window);
        query.accept(batches.add(hasWrites ? "ORDER BY write" : ""), row -> {
            long write = row.number();
            String labels = row.text();
            long startMs = row.number();
            long endMs = row.number();
            Interval.Id id = new Interval.Id(row.text(), row.number());
            List<Tally> own =
                    Objects.requireNonNullElse(tallies.remove(List.of(write, labels, startMs, endMs)), List.of());
            Batch.Builder batch = Batch.newBuilder()
                    .setFormatVersion(1)
                    .setService(window.service())
                    .setInstance(id.instance())
                    .setSequence(id.sequence())
                    .putAllLabels(Fields.toLabels(labels))
                    .setStartUnixNanos(startMs * 1_000_000)
                    .setEndUnixNanos(endMs * 1_000_000);
            Batch status = BatchDecoder.parse(row.bytes());
            // The part with slow requests repeats some of the status.
            batch.mergeFrom(BatchDecoder.parse(row.bytes()))
                    .mergeFrom(BatchDecoder.parse(row.bytes()))
                    .mergeFrom(BatchDecoder.parse(row.bytes()));
            Batch whole = batch.clearAgent().mergeFrom(status).build();
            if (done.add(id)) {
                found.add(
                        new Old(Enricher.interval(whole, Enricher.read(whole), startMs, endMs, List.of(), own), write));
            }
        });
        return found;
    }

    private static Sql in(String select, Selection window) {
        return new Sql(
                select + " WHERE service = ? AND end_ms >= ? AND end_ms < ?",
                window.service(),
                window.fromMs(),
                window.toMs());
    }

    /** The column {@code account} holds the engines, the application's packages, and then each note's code and message. */
    private static Tally tally(Row row) {
        List<String> series = Fields.split(row.text());
        List<String> account = Fields.split(row.text());
        List<Note> notes = new ArrayList<>();
        for (int at = 2; at < account.size(); at += 2) {
            notes.add(new Note(account.get(at), account.get(at + 1)));
        }
        Signal signal = new Signal(
                series.get(0), series.get(1), series.get(2), series.get(3), Boolean.parseBoolean(series.get(4)));
        return new Tally(
                new Series(signal, Integer.parseInt(series.get(5))),
                row.number(),
                new Provenance(
                        Fields.split(account.get(0)),
                        0,
                        0,
                        row.number(),
                        row.number(),
                        row.number(),
                        row.number(),
                        row.number(),
                        0,
                        notes));
    }
}
