package dev.dwell.server.source;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.query.Query;
import dev.dwell.core.slow.Explanation;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.core.slow.SlowSummary;
import dev.dwell.core.source.Interval;
import dev.dwell.core.source.Source;
import dev.dwell.formats.batch.BatchDecoder;
import dev.dwell.formats.batch.SlowFragments;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Sql;
import dev.dwell.server.store.Store;
import dev.dwell.server.store.TableRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Finds slow requests. The summary made at ingest serves, unless the request came in several fragments or the application's packages have changed. */
final class SlowRows {
    /** The most requests in one answer. */
    private static final int MAX_REQUESTS = 5_000;

    private static final int MAX_TAIL_SAMPLES = 1_000;

    /** Each fragment has the request's start by the wall clock as it then stood, so they may disagree. */
    private static final long START_DRIFT_MS = 60_000;

    private static final ObjectReader SUMMARIES = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build()
            .readerFor(SlowSummary.class);

    private final Store store;
    private final Selection range;
    private final Query query;
    private final AppFrames app;
    private boolean longestFirst;
    private final List<Note> notes = new ArrayList<>();
    private final Map<String, Entry> found = new LinkedHashMap<>();

    /** @param first whether the request began in this fragment's interval, so that it has no earlier one */
    private record Entry(String id, long beginMs, long untilMs, boolean first, long version, String summary) {}

    /** @param app the application's packages, as the service's agents give them */
    SlowRows(Store store, Selection range, Query query, AppFrames app) {
        this.app = app;
        this.store = store;
        this.range = range;
        this.query = query;
    }

    /** Tail samples are looked for apart, so that their number cannot hide a slow request. */
    SlowRows find(boolean tail, boolean longest) {
        longestFirst = longest;
        find("AND tail = 0", MAX_REQUESTS, "slow-requests-cut", "requests were slow");
        if (tail) {
            find("AND tail = 1", MAX_TAIL_SAMPLES, "tail-samples-cut", "tail samples were kept");
        }
        return this;
    }

    SlowRows find(String id) {
        latest(select().add("AND id = ?", id), 1).forEach(entry -> found.put(entry.id, entry));
        return this;
    }

    private void find(String condition, int most, String code, String what) {
        List<Entry> entries = latest(
                select().andEquals("name", query.request())
                        .andEquals("trace", query.trace())
                        .add(condition),
                most + 1);
        if (entries.size() > most) {
            notes.add(new Note(
                    code,
                    "More than " + Units.count(most) + " " + what + "; only the "
                            + (longestFirst ? "longest" : "latest")
                            + " are explained here. Narrow the time range for others."));
        }
        entries.stream().limit(most).forEach(entry -> found.put(entry.id, entry));
    }

    private Sql select() {
        return new Sql(
                        "SELECT id, min(begin_ms), max(until_ms), max(start_ms), min(version), min(summary) FROM @slow_summaries")
                .add(
                        "WHERE end_ms >= ? AND until_ms >= ? AND begin_ms < ?",
                        range.fromMs(),
                        range.fromMs(),
                        range.toMs())
                .andEquals("service", range.service())
                .andLabels(range.labels(), false);
    }

    private List<Entry> latest(Sql select, int most) {
        Map<String, Entry> entries = new HashMap<>();
        store.query(
                since(range.fromMs()),
                select.add(
                        "GROUP BY id ORDER BY " + (longestFirst ? "max(until_ms) - " : "")
                                + "min(begin_ms) DESC, id LIMIT ?",
                        most),
                row -> {
                    String id = row.text();
                    long beginMs = row.number();
                    entries.merge(
                            id,
                            new Entry(id, beginMs, row.number(), beginMs > row.number(), row.number(), row.text()),
                            (one, other) -> one.first ? other : one);
                });
        return entries.values().stream()
                .sorted(Comparator.comparingLong(
                                (Entry entry) -> longestFirst ? entry.untilMs - entry.beginMs : entry.beginMs)
                        .reversed()
                        .thenComparing(Entry::id))
                .limit(most)
                .toList();
    }

    Source.Found<SlowRequest> requests() {
        return new Source.Found<>(load(fragments(found.values())), notes);
    }

    Source.Found<SlowSummary> summaries() {
        List<SlowSummary> summaries = new ArrayList<>();
        Map<Entry, SlowSummary> unsure = new HashMap<>();
        long version = TableRows.summaryVersion(query.app().or(app));
        List<Entry> outdated = new ArrayList<>();
        for (Entry entry : found.values()) {
            if (entry.version != version) {
                outdated.add(entry);
                continue;
            }
            SlowSummary summary = parse(entry.summary);
            if (entry.first && summary.finished()) {
                summaries.add(summary);
            } else {
                unsure.put(entry, summary);
            }
        }
        outdated.addAll(unsure.keySet());
        Map<Entry, List<Long>> fragments = fragments(outdated);
        unsure.forEach((entry, summary) -> {
            if (fragments.getOrDefault(entry, List.of()).size() == 1) {
                fragments.remove(entry);
                summaries.add(summary);
            }
        });
        load(fragments).forEach(request -> summaries.add(new Explanation(request, query.app()).summary()));
        return new Source.Found<>(summaries, notes);
    }

    /** For each request, the writes that hold a fragment of it, at any time. */
    private Map<Entry, List<Long>> fragments(Collection<Entry> entries) {
        Map<Entry, List<Long>> writes = new HashMap<>();
        if (!entries.isEmpty()) {
            LongSummaryStatistics begins =
                    entries.stream().mapToLong(Entry::beginMs).summaryStatistics();
            Map<String, Entry> byId = entries.stream().collect(Collectors.toMap(Entry::id, entry -> entry));
            long fromMs = begins.getMin() - START_DRIFT_MS;
            Sql sql = new Sql(
                    "SELECT id, write FROM @slow_summaries WHERE end_ms >= ? AND begin_ms >= ? AND begin_ms <= ?",
                    fromMs,
                    fromMs,
                    begins.getMax() + START_DRIFT_MS);
            sql.andEquals("id", entries.size() == 1 ? entries.iterator().next().id : null);
            store.query(since(fromMs), sql.andEquals("service", range.service()), row -> {
                Entry entry = byId.get(row.text());
                long write = row.number();
                if (entry != null) {
                    writes.computeIfAbsent(entry, added -> new ArrayList<>()).add(write);
                }
            });
        }
        return writes;
    }

    private List<SlowRequest> load(Map<Entry, List<Long>> writes) {
        Set<String> ids = writes.keySet().stream().map(Entry::id).collect(Collectors.toSet());
        long firstMs = writes.keySet().stream().mapToLong(Entry::beginMs).min().orElse(0);
        Map<String, List<SlowRequest>> byService = new HashMap<>();
        stacks(
                store,
                since(firstMs - START_DRIFT_MS),
                writes.values().stream().flatMap(List::stream).toList(),
                batch -> SlowFragments.decode(batch).stream()
                        .filter(fragment -> ids.contains(fragment.id()))
                        .forEach(byService.computeIfAbsent(batch.getService(), added -> new ArrayList<>())::add));
        return byService.values().stream()
                .flatMap(own ->
                        SlowRequest.merge(
                                own, own.stream().map(SlowRequest::app).reduce(app, AppFrames::plus))
                                .stream())
                // An earlier fragment may have matched under a name that the request no longer has.
                .filter(request -> query.matches(request.name(), request.traceId(), request.labels()))
                .toList();
    }

    /** The {@link Interval#stacks} of these writes, each interval once. */
    static void stacks(Store store, Selection since, List<Long> writes, Consumer<Batch> each) {
        Set<Interval.Id> seen = new HashSet<>();
        AtomicLong bytes = new AtomicLong();
        for (long[] some :
                Sql.chunks(writes.stream().mapToLong(Long::longValue).distinct().toArray())) {
            Sql sql = new Sql("SELECT stacks FROM @intervals WHERE end_ms >= ? AND write IN ?", since.fromMs(), some);
            store.query(since, sql.andEquals("service", since.service()), row -> {
                Batch batch = BatchDecoder.parse(row.bytes());
                SampleSums.checkRoom(bytes.addAndGet(batch.getSerializedSize()) / 15);
                if (seen.add(new Interval.Id(batch.getInstance(), batch.getSequence()))) {
                    each.accept(batch);
                }
            });
        }
    }

    /** A request may have begun before any interval that tells of it. */
    private Selection since(long fromMs) {
        return range.during(fromMs, Selection.END_MS);
    }

    private static SlowSummary parse(String json) {
        try {
            return SUMMARIES.readValue(json);
        } catch (IOException e) {
            throw new IllegalStateException("a stored summary is damaged", e);
        }
    }
}
