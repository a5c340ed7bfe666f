package dev.dwell.server.query;

import dev.dwell.core.Note;
import dev.dwell.server.store.Gap;
import dev.dwell.server.store.InstanceActivity;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Store;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** Notes on data that a question's time range should hold, and does not. */
final class RangeNotes {
    /** Clocks that differ by less are taken to agree. */
    private static final long SKEW_MS = 60_000;

    private RangeNotes() {}

    static List<Note> of(Selection range, Store store, Clock clock) {
        List<Note> notes = new ArrayList<>();
        // A batch may be of any time before its arrival.
        store.gaps().stream()
                .filter(gap -> gap.to().toEpochMilli() > range.fromMs())
                .forEach(gap -> notes.add(damaged(gap)));
        long now = clock.millis();
        if (!range.service().isEmpty() && Math.abs(range.toMs() - now) < SKEW_MS) {
            store.instances(new Selection(range.service(), now + SKEW_MS, Long.MAX_VALUE, range.labels())).stream()
                    .map(InstanceActivity::instance)
                    .min(String::compareTo)
                    .ifPresent(instance -> notes.add(new Note(
                            "clock-ahead",
                            "The instance " + instance + " has sent data from more than a minute in the future, which"
                                    + " this time range leaves out. Its clock or the server's is wrong.")));
        }
        return notes;
    }

    private static Note damaged(Gap gap) {
        return new Note(
                "data-damaged",
                "What arrived from " + gap.from().truncatedTo(ChronoUnit.SECONDS) + " to "
                        + gap.to().truncatedTo(ChronoUnit.SECONDS)
                        + " is left out: its file is damaged, and was set aside as "
                        + gap.file() + ".");
    }
}
