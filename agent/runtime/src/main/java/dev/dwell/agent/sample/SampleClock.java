package dev.dwell.agent.sample;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Converts a payload's times to ticker readings, from moments that are known on both clocks. */
final class SampleClock {
    /** Moments nearer together than this say little about the rate. */
    private static final long SHORTEST_SPAN_NANOS = 100_000_000;

    private final TreeMap<Long, Long> tickerByUnix = new TreeMap<>();
    private double rateBeyondEnds = 1;

    void match(long unixNanos, long ticker) {
        tickerByUnix.put(unixNanos, ticker);
    }

    boolean isSet() {
        return !tickerByUnix.isEmpty();
    }

    /**
     * Sets and returns the ticker's nanoseconds for each of the payload's, for times before the first known moment or after
     * the last. It is the median between neighbours, as a new chunk makes the payload's clock jump; without any, {@code earlier}.
     */
    double measureRate(double earlier) {
        List<Double> rates = new ArrayList<>();
        tickerByUnix.forEach((unix, ticker) -> {
            Map.Entry<Long, Long> next = tickerByUnix.higherEntry(unix);
            if (next != null && next.getKey() - unix >= SHORTEST_SPAN_NANOS) {
                rates.add((double) (next.getValue() - ticker) / (next.getKey() - unix));
            }
        });
        Collections.sort(rates);
        rateBeyondEnds = rates.isEmpty() ? earlier : rates.get(rates.size() / 2);
        return rateBeyondEnds;
    }

    /** JFR takes the TSC's frequency from the CPU's name, which can be off by 2 ms a second. So it interpolates. */
    long tickerAt(long unixNanos) {
        Map.Entry<Long, Long> before = tickerByUnix.floorEntry(unixNanos);
        Map.Entry<Long, Long> after = tickerByUnix.higherEntry(unixNanos);
        if (before == null || after == null) {
            Map.Entry<Long, Long> nearest = Objects.requireNonNull(before == null ? after : before);
            return nearest.getValue() + Math.round((unixNanos - nearest.getKey()) * rateBeyondEnds);
        }
        double rate = (double) (after.getValue() - before.getValue()) / (after.getKey() - before.getKey());
        return before.getValue() + Math.round((unixNanos - before.getKey()) * rate);
    }
}
