package dev.dwell.core.compare;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Trust;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the gate decided, and why.
 *
 * @param comparison null where only budgets were checked
 * @param frames the frames to blame for a failure
 */
public record Judgement(
        Verdict verdict,
        List<String> reasons,
        String type,
        String unit,
        @Nullable Comparison comparison,
        List<Blame> frames,
        List<Note> notes) {
    /** From best to worst. */
    public enum Verdict {
        PASS,
        INCONCLUSIVE,
        FAIL
    }

    /**
     * Changes are fractions of the base.
     *
     * @param changeLow with {@code changeHigh}, a 90% interval
     * @param spread the standard deviation between runs, measured or assumed according to {@code method}
     * @param detectableChange the smallest growth of the total that would fail nine times in ten
     * @param runsToSettle for an inconclusive verdict, the runs a side that would probably decide
     */
    public record Comparison(
            Basis per,
            int baseRuns,
            int newRuns,
            String method,
            double before,
            double after,
            double change,
            double changeLow,
            double changeHigh,
            double tolerance,
            double spread,
            double detectableChange,
            @Nullable Integer runsToSettle) {
        String inWords(String type, String unit) {
            return type + " " + per.phrase() + " went from " + per.format(before, unit) + " to "
                    + per.format(after, unit) + ": " + Units.change(change) + " (90% interval "
                    + Units.change(changeLow) + " to " + Units.change(changeHigh) + ").";
        }

        String verdictInWords(Verdict verdict) {
            String limit = Units.percent(tolerance);
            return switch (verdict) {
                case PASS -> "A growth of " + limit + " or more is ruled out.";
                case FAIL -> "The growth is beyond noise, and is estimated to pass the tolerance of " + limit + ".";
                case INCONCLUSIVE ->
                    (changeLow > tolerance
                                    ? "A growth of " + limit + " or more is likely, but a failure must be over 99% sure"
                                    : "A growth of " + limit + " is neither shown nor ruled out")
                            + (runsToSettle == null
                                    ? "."
                                    : "; about " + runsToSettle + " runs a side would settle it.");
            };
        }
    }

    /** @param established whether this frame's own change is beyond noise */
    public record Blame(String name, double before, double after, boolean established) {
        String inWords(Basis per, String unit) {
            return name + " went from " + per.format(before, unit) + " to " + per.format(after, unit) + ".";
        }
    }

    /** Both judgements together: the worse verdict, and all reasons. */
    public Judgement and(Judgement other) {
        return new Judgement(
                verdict.compareTo(other.verdict) >= 0 ? verdict : other.verdict,
                Stream.concat(reasons.stream(), other.reasons.stream()).toList(),
                type,
                unit,
                comparison == null ? other.comparison : comparison,
                Stream.concat(frames.stream(), other.frames.stream()).toList(),
                Stream.concat(notes.stream(), other.notes.stream()).distinct().toList());
    }

    /** The first note of each kind among the runs. */
    static List<Note> notesOn(List<Profile> runs) {
        Map<String, Note> first = new LinkedHashMap<>();
        runs.forEach(run -> Trust.notesOn(run).forEach(note -> first.putIfAbsent(note.code(), note)));
        return List.copyOf(first.values());
    }
}
