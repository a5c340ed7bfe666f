package dev.dwell.server.store;

import dev.dwell.core.Note;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Provenance;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The total and the provenance of profiles that differ only in their amounts and times.
 *
 * @param labels those of the instance
 */
public record Tally(
        String service, Series series, Map<String, String> labels, long weight, Provenance provenance, AppFrames app) {
    /** The number of {@link #amounts}. */
    public static final int AMOUNTS = 6;

    /** What a store sums: the columns weight, duration, process_cpu, covered_cpu, judged_weight and biased_weight. */
    public long[] amounts() {
        return new long[] {
            weight,
            provenance.durationNanos(),
            provenance.processCpuNanos(),
            provenance.coveredCpuNanos(),
            provenance.weight(),
            provenance.biasedWeight()
        };
    }

    /** What a store groups by, besides the series and the labels: the engines, the application's packages and the notes. */
    public String provenanceKey() {
        List<String> fields = new ArrayList<>(List.of(Fields.join(provenance.engines()), Fields.join(app.prefixes())));
        provenance.notes().forEach(note -> fields.addAll(List.of(note.code(), note.message())));
        return Fields.join(fields);
    }

    public static Tally parse(
            String service,
            String series,
            String provenanceKey,
            String labels,
            long startMs,
            long endMs,
            long[] amounts) {
        List<String> fields = Fields.split(provenanceKey);
        List<Note> notes = new ArrayList<>();
        for (int at = 2; at < fields.size(); at += 2) {
            notes.add(new Note(fields.get(at), fields.get(at + 1)));
        }
        Provenance provenance = new Provenance(
                Fields.split(fields.get(0)),
                startMs * 1_000_000,
                endMs * 1_000_000,
                amounts[1],
                amounts[2],
                amounts[3],
                amounts[4],
                amounts[5],
                0,
                notes);
        return new Tally(
                service,
                Series.parse(series),
                Fields.toLabels(labels),
                amounts[0],
                provenance,
                new AppFrames(Fields.split(fields.get(1))));
    }
}
