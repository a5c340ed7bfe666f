package dev.dwell.server.store;

import dev.dwell.core.DropNotes;
import dev.dwell.core.Note;
import dev.dwell.core.call.CallTotal;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.request.HookReport;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.Explanation;
import dev.dwell.core.slow.SlowSummary;
import dev.dwell.core.source.AgentReport;
import dev.dwell.core.source.Interval;
import dev.dwell.core.source.Tally;
import dev.dwell.formats.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An interval as rows. A value is a long, a text, a byte[], a long[], a double[] or a list of texts. */
public final class TableRows {
    /** The type of the notes that concern a whole interval. */
    public static final String ALL_TYPES = "";

    private final List<Object> head;
    private final BiConsumer<Table, List<Object>> out;

    private TableRows(Interval interval, long write, BiConsumer<Table, List<Object>> out) {
        head = List.of(
                interval.service(),
                interval.id().instance(),
                write,
                interval.startMs(),
                interval.endMs(),
                interval.startNanos(),
                interval.endNanos());
        this.out = out;
    }

    /**
     * @param write a number that no other interval, and no other try at this one, has
     * @param samplesWrite the one that its samples have, in a store whose samples have one
     */
    public static void of(Interval interval, long write, long samplesWrite, BiConsumer<Table, List<Object>> out) {
        TableRows rows = new TableRows(interval, write, out);
        interval.tallies().forEach(rows::tally);
        rows.notes(ALL_TYPES, interval.notes());
        interval.requests().forEach(rows::requests);
        interval.readings().forEach(rows::reading);
        if (interval.agent() != null) {
            rows.agent(interval.agent());
        }
        interval.slow().forEach(slow -> rows.slow(slow, interval.app()));
        Map<String, Long> recorded = interval.recorded().byType();
        rows.add(
                Table.INTERVALS,
                interval.id().sequence(),
                samplesWrite,
                interval.batches(),
                keys(interval.labels()),
                values(interval.labels()),
                interval.app().prefixes(),
                keys(recorded),
                numbers(recorded),
                interval.recorded().all(),
                interval.readings().stream()
                        .mapToLong(reading -> reading.loopBlocks().size())
                        .sum(),
                interval.stacks());
    }

    /** Stands for all that a slow request's summary depends on besides the request. */
    public static long summaryVersion(AppFrames app) {
        return Hashes.of(Explanation.VERSION, Hashes.of(String.join(",", new TreeSet<>(app.prefixes()))));
    }

    private void tally(Tally tally) {
        Signal signal = tally.signal();
        Provenance source = tally.provenance();
        add(
                Table.PROFILES,
                signal.type(),
                signal.unit(),
                signal.event(),
                signal.sampler(),
                flag(signal.biased()),
                (long) tally.series().scale(),
                source.engines(),
                tally.weight(),
                source.durationNanos(),
                source.processCpuNanos(),
                source.coveredCpuNanos(),
                source.weight(),
                source.biasedWeight());
        notes(signal.type(), source.notes());
    }

    private void notes(String type, List<Note> notes) {
        for (Note note : notes) {
            long count = DropNotes.count(note);
            add(Table.NOTES, type, note.code(), (count == 0 ? note : DropNotes.withCount(note, 1)).message(), count);
        }
    }

    private void requests(RequestStats stats) {
        add(
                Table.REQUESTS,
                stats.name(),
                stats.count(),
                stats.slowCount(),
                flag(stats.errors() != null),
                Objects.requireNonNullElse(stats.errors(), 0L),
                stats.totalNanos(),
                stats.maxNanos(),
                stats.latencies().keySet().stream().mapToLong(Long::longValue).toArray(),
                numbers(stats.latencies()));
        for (CallTotal call : stats.calls()) {
            add(
                    Table.CALLS,
                    stats.name(),
                    call.kind(),
                    call.name(),
                    call.count(),
                    call.totalNanos(),
                    call.maxNanos(),
                    call.errors(),
                    orEmpty(call.caller()),
                    call.requests(),
                    call.rowLockNanos(),
                    orEmpty(call.rowLockHolder()));
        }
    }

    private void reading(Usage reading) {
        Map<String, Double> amounts = new TreeMap<>(reading.amounts());
        Map<String, Double> levels = new TreeMap<>(reading.levels());
        Map<String, String> unavailable = new TreeMap<>(reading.unavailable());
        long names = 0;
        for (Collection<String> list :
                List.of(amounts.keySet(), levels.keySet(), unavailable.keySet(), unavailable.values())) {
            names = Hashes.of(names, Hashes.of(String.join("\n", list)));
        }
        add(
                Table.READINGS,
                reading.endNanos(),
                reading.durationNanos(),
                names,
                keys(amounts),
                reals(amounts),
                keys(levels),
                reals(levels),
                keys(unavailable),
                values(unavailable));
    }

    private void agent(AgentReport agent) {
        HookReport hooks = agent.hooks();
        add(
                Table.AGENTS,
                agent.host(),
                agent.pod(),
                agent.container(),
                agent.pid(),
                agent.startedMs(),
                agent.version(),
                agent.javaVersion(),
                agent.engine(),
                agent.cpuIntervalNanos(),
                keys(agent.dropped()),
                numbers(agent.dropped()),
                keys(agent.metrics()),
                reals(agent.metrics()),
                agent.notes().stream().map(Note::code).toList(),
                agent.notes().stream().map(Note::message).toList(),
                hooks.source().name(),
                List.copyOf(hooks.enabled()),
                List.copyOf(hooks.found()),
                List.copyOf(hooks.failed()));
    }

    private void slow(SlowSummary slow, AppFrames app) {
        long beginMs = slow.start().toEpochMilli();
        long untilMs =
                slow.start().plusNanos(Math.round(slow.durationMs() * 1e6)).toEpochMilli();
        add(
                Table.SLOW_SUMMARIES,
                slow.id(),
                slow.name(),
                orEmpty(slow.traceId()),
                flag(slow.tail()),
                keys(slow.labels()),
                values(slow.labels()),
                beginMs,
                untilMs,
                summaryVersion(app),
                Json.text(slow));
    }

    private void add(Table table, Object... values) {
        List<Object> row = new ArrayList<>(head);
        Collections.addAll(row, values);
        out.accept(table, row);
    }

    private static long flag(boolean truth) {
        return truth ? 1 : 0;
    }

    private static String orEmpty(@Nullable String text) {
        return text == null ? "" : text;
    }

    private static List<String> keys(Map<String, ?> map) {
        return List.copyOf(map.keySet());
    }

    private static List<String> values(Map<String, String> map) {
        return List.copyOf(map.values());
    }

    private static long[] numbers(Map<?, Long> map) {
        return map.values().stream().mapToLong(Long::longValue).toArray();
    }

    private static double[] reals(Map<String, Double> map) {
        return map.values().stream().mapToDouble(Double::doubleValue).toArray();
    }
}
