package dev.dwell.agent.sample;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Converts a payload's times to ticker readings, from moments that are known on both clocks. */
final class SampleClock {
    private final TreeMap<Long, Long> tickerByUnix = new TreeMap<>();

    void match(long unixNanos, long ticker) {
        tickerByUnix.put(unixNanos, ticker);
    }

    boolean isSet() {
        return !tickerByUnix.isEmpty();
    }

    /** Between two known moments it interpolates, because a sampler's idea of the TSC's frequency can be off. */
    long tickerAt(long unixNanos) {
        Map.Entry<Long, Long> before = tickerByUnix.floorEntry(unixNanos);
        Map.Entry<Long, Long> after = tickerByUnix.higherEntry(unixNanos);
        if (before == null || after == null) {
            Map.Entry<Long, Long> nearest = Objects.requireNonNull(before == null ? after : before);
            return nearest.getValue() + (unixNanos - nearest.getKey());
        }
        double rate = (double) (after.getValue() - before.getValue()) / (after.getKey() - before.getKey());
        return before.getValue() + Math.round((unixNanos - before.getKey()) * rate);
    }
}
