package dev.dwell.core.memory;

import dev.dwell.core.Units;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The state of a sample of live memory: which half of the sampled time it was allocated in, such as "over 20.0 s old". A leak
 * has survivors from both halves. Stores hold these texts: never change their form.
 */
public final class Ages {
    private static final Pattern STATE = Pattern.compile("(over|under) (\\d{1,9}(?:\\.\\d{1,4})? (?:ms|s|h)) old");

    private Ages() {}

    /** @param ageNanos from 0 to {@code spanNanos} */
    public static String state(long ageNanos, long spanNanos) {
        return (ageNanos > spanNanos / 2 ? "over " : "under ") + Units.duration(Math.max(1e6, spanNanos / 2.0))
                + " old";
    }

    static boolean isOlder(String state) {
        return state.startsWith("over ");
    }

    /** The length of the half; 0 for a sample with no age. */
    static double halfSeconds(String state) {
        Matcher parts = STATE.matcher(state);
        return parts.matches() ? Units.parseDuration(parts.group(2)) / 1e9 : 0;
    }
}
