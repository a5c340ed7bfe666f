package dev.dwell.core.profile;

import dev.dwell.core.DropNotes;
import dev.dwell.core.Note;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * How a profile was recorded. It describes all that was recorded and is not changed by filters. Amounts add up when
 * profiles are merged, and 0 means unknown.
 *
 * @param durationNanos the time recorded, summed over JVMs
 * @param processCpuNanos the CPU time that the process used, where it was measured
 * @param coveredCpuNanos the weight of the samples taken during that measured time
 * @param weight the weight of all samples, of which {@code biasedWeight} were taken at a safepoint
 * @param operations the requests or other units of work done meanwhile
 */
public record Provenance(
        List<String> engines,
        long startNanos,
        long endNanos,
        long durationNanos,
        long processCpuNanos,
        long coveredCpuNanos,
        long weight,
        long biasedWeight,
        long operations,
        List<Note> notes) {
    public static final Provenance UNKNOWN = new Provenance(List.of(), 0, 0, 0, 0, 0, 0, 0, 0, List.of());

    private static final int MAX_NOTES = 50;

    public Provenance plus(Provenance other) {
        return new Provenance(
                union(engines, other.engines),
                startNanos == 0 || other.startNanos == 0
                        ? Math.max(startNanos, other.startNanos)
                        : Math.min(startNanos, other.startNanos),
                Math.max(endNanos, other.endNanos),
                durationNanos + other.durationNanos,
                processCpuNanos + other.processCpuNanos,
                coveredCpuNanos + other.coveredCpuNanos,
                weight + other.weight,
                biasedWeight + other.biasedWeight,
                operations + other.operations,
                merge(notes, other.notes, true));
    }

    public Provenance withEngine(String engine) {
        return new Provenance(
                List.of(engine),
                startNanos,
                endNanos,
                durationNanos,
                processCpuNanos,
                coveredCpuNanos,
                weight,
                biasedWeight,
                operations,
                notes);
    }

    public Provenance withPeriod(long start, long end, long duration) {
        return new Provenance(
                engines,
                start,
                end,
                duration,
                processCpuNanos,
                coveredCpuNanos,
                weight,
                biasedWeight,
                operations,
                notes);
    }

    public Provenance withCoverage(long covered, long process) {
        return new Provenance(
                engines,
                startNanos,
                endNanos,
                durationNanos,
                process,
                covered,
                weight,
                biasedWeight,
                operations,
                notes);
    }

    public Provenance withBias(long biased, long all) {
        return new Provenance(
                engines,
                startNanos,
                endNanos,
                durationNanos,
                processCpuNanos,
                coveredCpuNanos,
                all,
                biased,
                operations,
                notes);
    }

    public Provenance withOperations(long count) {
        return new Provenance(
                engines,
                startNanos,
                endNanos,
                durationNanos,
                processCpuNanos,
                coveredCpuNanos,
                weight,
                biasedWeight,
                count,
                notes);
    }

    /** With these notes too, each once. They are about the same data, so of two counts of one kind the larger stands. */
    public Provenance withNotes(List<Note> more) {
        if (more.isEmpty()) {
            return this;
        }
        return new Provenance(
                engines,
                startNanos,
                endNanos,
                durationNanos,
                processCpuNanos,
                coveredCpuNanos,
                weight,
                biasedWeight,
                operations,
                merge(notes, more, false));
    }

    public Provenance withoutNotes(String code) {
        List<Note> kept =
                notes.stream().filter(note -> !note.code().equals(code)).toList();
        return new Provenance(
                engines,
                startNanos,
                endNanos,
                durationNanos,
                processCpuNanos,
                coveredCpuNanos,
                weight,
                biasedWeight,
                operations,
                kept);
    }

    private static List<Note> merge(List<Note> first, List<Note> second, boolean addCounts) {
        if (second.isEmpty()) {
            return first;
        }
        Map<String, Note> all = new LinkedHashMap<>();
        for (List<Note> some : List.of(first, second)) {
            for (Note note : some) {
                long count = DropNotes.count(note);
                String key = count > 0 ? note.code() : note.message();
                Note known = all.get(key);
                if (known != null && count > 0) {
                    long before = DropNotes.count(known);
                    all.put(key, DropNotes.withCount(note, addCounts ? before + count : Math.max(before, count)));
                } else if (known == null && all.size() < MAX_NOTES) {
                    all.put(key, note);
                }
            }
        }
        return List.copyOf(all.values());
    }

    private static List<String> union(List<String> first, List<String> second) {
        Set<String> all = new TreeSet<>(first);
        all.addAll(second);
        return List.copyOf(all);
    }
}
