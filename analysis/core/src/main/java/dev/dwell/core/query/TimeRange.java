package dev.dwell.core.query;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.resources.Usage;
import java.util.List;

/** From one moment up to but not including another, in Unix nanoseconds. */
public record TimeRange(long from, long to) {
    public boolean isAll() {
        return from == Long.MIN_VALUE && to == Long.MAX_VALUE;
    }

    public boolean contains(long nanos) {
        return nanos >= from && nanos < to;
    }

    /** The nanoseconds of a period that lie inside. */
    public long overlap(long start, long end) {
        return end <= from || start >= to ? 0 : Math.max(0, Math.min(end, to) - Math.max(start, from));
    }

    /** The share of a period that lies inside, which is the share of its counts that the range takes. */
    public double share(long start, long end) {
        return end == start ? (contains(start) ? 1 : 0) : (double) overlap(start, end) / (end - start);
    }

    /** Whether a reading counts, which is when its middle is inside. */
    public boolean holds(Usage reading) {
        return contains(reading.endNanos() - reading.durationNanos() / 2);
    }

    /** The part of a recorded period that lies inside, with a note if there is none. */
    public Provenance clip(long start, long end, long recordedNanos) {
        if (!isAll() && overlap(start, end) == 0) {
            return Provenance.UNKNOWN.withNotes(List.of(new Note(
                    "outside-range",
                    "The time range misses the recording, which runs from " + Units.instant(start) + " to "
                            + Units.instant(end) + ".")));
        }
        return Provenance.UNKNOWN.withPeriod(Math.max(start, from), Math.min(end, to), recordedNanos);
    }
}
