package dev.dwell.server.store;

import dev.dwell.core.DropNotes;
import dev.dwell.core.Note;
import dev.dwell.core.profile.Provenance;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Joins a store's rows that differ only in the counts in their notes, of which a range can hold one for each batch. */
public final class TallySums {
    private final Map<List<Object>, Tally> sums = new LinkedHashMap<>();

    /** @param batches how many batches the row is the sum of; each of them had the row's notes */
    public void add(Tally row, long batches) {
        List<Note> plain = new ArrayList<>();
        List<Note> totals = new ArrayList<>();
        for (Note note : row.provenance().notes()) {
            long count = DropNotes.count(note);
            if (count == 0) {
                plain.add(note);
            } else {
                totals.add(DropNotes.withCount(note, count * batches));
            }
        }
        Provenance source = row.provenance().withNotes(totals);
        sums.merge(
                List.of(row.service(), row.series(), row.labels(), row.app(), source.engines(), plain),
                with(row, row.weight(), source),
                (a, b) -> with(a, a.weight() + b.weight(), a.provenance().plus(b.provenance())));
        SampleSums.checkRoom(20L * sums.size());
    }

    public List<Tally> build() {
        return List.copyOf(sums.values());
    }

    private static Tally with(Tally tally, long weight, Provenance provenance) {
        return new Tally(tally.service(), tally.series(), tally.labels(), weight, provenance, tally.app());
    }
}
