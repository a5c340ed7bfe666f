package dev.dwell.server.source;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.Question;
import dev.dwell.core.source.Tally;
import dev.dwell.server.store.Fields;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Chooses among the series that a range holds. */
public final class SeriesChoice {
    /** The order in which a type becomes the default. */
    private static final List<String> USUAL_TYPES = List.of(Signal.CPU, Signal.WALL, Signal.ALLOC, Signal.LOCK);

    private SeriesChoice() {}

    /** The default first. */
    public static List<String> types(Collection<Tally> tallies) {
        Comparator<String> usualFirst = Comparator.comparingInt(
                type -> USUAL_TYPES.contains(type) ? USUAL_TYPES.indexOf(type) : USUAL_TYPES.size());
        return tallies.stream()
                .map(tally -> tally.signal().type())
                .distinct()
                .sorted(usualFirst.thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    /** The tallies of one type and unit, the latest first. */
    static List<Tally> of(Collection<Tally> present, Query query, List<Note> notes) {
        String event = query.event();
        List<Tally> candidates = present.stream()
                .filter(tally -> event == null || tally.signal().events().contains(event))
                .sorted(Comparator.comparingLong(
                                (Tally tally) -> -tally.provenance().endNanos())
                        .thenComparing(tally -> Fields.ofSeries(tally.series())))
                .toList();
        String type = query.type() != null || candidates.isEmpty()
                ? query.type()
                : types(candidates).get(0);
        List<Tally> ofType = candidates.stream()
                .filter(tally -> tally.signal().type().equals(type))
                .toList();
        List<String> units =
                ofType.stream().map(tally -> tally.signal().unit()).distinct().toList();
        if (units.size() > 1) {
            notes.add(new Note(
                    "mixed-units",
                    "This range holds " + type + " in several units (" + String.join(", ", units)
                            + "), which cannot be added. Only the latest, " + units.get(0) + ", is counted."));
        }
        return ofType.stream()
                .filter(tally -> tally.signal().unit().equals(units.get(0)))
                .toList();
    }

    /** What stands for a type that the range does not hold. */
    static Profile empty(Question question, Collection<Tally> present) {
        Query query = question.query();
        String type = Objects.requireNonNullElse(query.type(), Signal.CPU);
        String unit = switch (type) {
            case Signal.CPU, Signal.WALL, Signal.LOCK -> Units.NANOSECONDS;
            case Signal.ALLOC, Signal.HEAP -> Units.BYTES;
            default -> Units.COUNT;
        };
        String others = present.isEmpty() ? "" : " Its types then are: " + String.join(", ", types(present)) + ".";
        return Profile.empty(new Signal(type, unit, ""))
                .withNotes(List.of(new Note(
                        "no-data",
                        "The service " + question.service() + " has no "
                                + Objects.requireNonNullElse(query.event(), type) + " samples in this time range."
                                + others)));
    }
}
