package dev.dwell.cli.tune;

import dev.dwell.core.Units;
import dev.dwell.core.compare.Pairs;
import org.jspecify.annotations.Nullable;

/**
 * One variant that was tried.
 *
 * @param round from 1
 * @param parent the round of the variant that it was made from; 0 for the original
 * @param variant what its {@link Variants} know it by
 * @param summary what was changed
 * @param detail why it was dropped, if it was
 * @param change against its parent; null if it was not measured
 */
record Attempt(
        int round,
        int parent,
        String variant,
        String summary,
        Result result,
        String detail,
        Pairs.@Nullable Change change) {
    enum Result {
        DROPPED,
        NO_GAIN,
        BETTER
    }

    String inWords() {
        return switch (result) {
            case DROPPED -> "dropped: " + detail.lines().findFirst().orElse("");
            case NO_GAIN -> "no gain shown";
            case BETTER -> "better";
        };
    }

    /** A screening has too few runs for an interval. */
    String changeInWords() {
        return change == null ? "-" : result == Result.BETTER ? change.inWords() : Units.change(change.estimate());
    }
}
