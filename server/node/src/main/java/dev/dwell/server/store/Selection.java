package dev.dwell.server.store;

import dev.dwell.core.query.TimeRange;
import java.util.Map;

/**
 * Whose data, and from when.
 *
 * @param service empty for all
 * @param toMs the end, which is not part of the range
 * @param labels all must be present, with these values
 */
public record Selection(String service, long fromMs, long toMs, Map<String, String> labels) {
    /** Later than any data, and still a long in nanoseconds. */
    public static final long END_MS = Long.MAX_VALUE / 1_000_000;

    public TimeRange nanos() {
        return new TimeRange(fromMs * 1_000_000, Math.min(toMs, END_MS) * 1_000_000);
    }

    public Selection during(long startMs, long endMs) {
        return new Selection(service, startMs, endMs, labels);
    }

    public Selection withoutLabels() {
        return new Selection(service, fromMs, toMs, Map.of());
    }
}
