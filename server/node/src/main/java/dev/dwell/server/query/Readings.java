package dev.dwell.server.query;

import dev.dwell.core.Inline;
import dev.dwell.core.Note;
import dev.dwell.core.diagnose.UseReport;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.resources.UseSeries;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.batch.BatchDecoder;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Store;
import dev.dwell.server.store.StoredPart;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The resource readings of one service's instances. */
final class Readings {
    /** Past about this many, an instance's neighbouring readings are joined. Their amounts stay exact. */
    private static final int MAX_READINGS = 4_000;

    /** The agent's usual interval, which is as fine as a chart of readings can be. */
    private static final long USUAL_MS = 10_000;

    private final Map<String, SortedMap<Long, Usage>> byInstance = new TreeMap<>();
    private final Steps steps;
    private final List<Note> rangeNotes;

    /** The USE table, with the series for its charts. In JSON the table's fields stand beside {@code charts}. */
    record Resources(@Inline UseReport report, UseSeries charts) {}

    Readings(Question question, Store store) {
        question.service();
        rangeNotes = question.notes();
        Selection range = question.selection();
        long joinedMs = Math.max(
                1,
                (range.toMs() - range.fromMs())
                        / Math.max(
                                4,
                                MAX_READINGS
                                        / Math.max(1, store.instances(range).size())));
        steps = Steps.of(question, Math.max(joinedMs, Math.min(USUAL_MS, (range.toMs() - range.fromMs()) / 20)));
        store.parts(range, StoredPart.RESOURCES, batch -> {
            for (Usage reading : BatchDecoder.decode(batch, ReadOptions.SUMS).usage()) {
                byInstance
                        .computeIfAbsent(batch.getInstance(), first -> new TreeMap<>())
                        .merge(reading.endNanos() / 1_000_000 / joinedMs, reading, Usage::plus);
            }
        });
    }

    /** Each instance's, in time order. */
    List<List<Usage>> usage() {
        return byInstance.values().stream()
                .map(readings -> List.copyOf(readings.values()))
                .toList();
    }

    Resources resources() {
        List<List<Usage>> usage = usage();
        List<Note> notes = new ArrayList<>(rangeNotes);
        if (usage.isEmpty()) {
            notes.add(0, new Note("no-data", "This service has no resource readings in this time range."));
        }
        return new Resources(
                UseReport.of(usage, notes),
                UseSeries.of(
                        usage.stream().flatMap(List::stream).toList(),
                        steps.fromMs() * 1_000_000,
                        steps.toMs() * 1_000_000,
                        steps.stepMs() * 1_000_000));
    }
}
