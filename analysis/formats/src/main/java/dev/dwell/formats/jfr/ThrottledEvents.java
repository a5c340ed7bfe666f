package dev.dwell.formats.jfr;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** One chunk's events of the kinds that JFR may hold to a rate, beside the JVM's own count of exceptions. */
final class ThrottledEvents {
    private static final String THROWN = "jdk.JavaExceptionThrow";
    private static final String TOTALS = "jdk.ExceptionStatistics";

    static final Set<String> NAMES =
            Set.of(THROWN, TOTALS, "jdk.SocketRead", "jdk.SocketWrite", "jdk.FileRead", "jdk.FileWrite");

    private static final long SLOT_NANOS = 10_000_000;
    private static final int SLOTS_A_SECOND = 100;

    /** By event, the count in each slot of time. */
    private final Map<String, NavigableMap<Long, Long>> counts = new HashMap<>();

    private final NavigableMap<Long, Long> totals = new TreeMap<>();

    void add(String name, long unixNanos, long throwables) {
        if (name.equals(TOTALS)) {
            totals.put(unixNanos / SLOT_NANOS, throwables);
        } else {
            counts.computeIfAbsent(name, added -> new TreeMap<>()).merge(unixNanos / SLOT_NANOS, 1L, Long::sum);
        }
    }

    long busiestSecond(String name) {
        Map<Long, Long> bySecond = new HashMap<>();
        counts.getOrDefault(name, new TreeMap<>())
                .forEach((slot, count) -> bySecond.merge(slot / SLOTS_A_SECOND, count, Long::sum));
        return bySecond.values().stream().max(Long::compare).orElse(0L);
    }

    /** Between the first total and the last; 1 if few were left out, or that is not known. */
    double exceptionsPerEvent() {
        if (totals.size() < 2 || !counts.containsKey(THROWN)) {
            return 1;
        }
        long kept = counts.get(THROWN).subMap(totals.firstKey(), totals.lastKey()).values().stream()
                .mapToLong(Long::longValue)
                .sum();
        double ratio =
                ((double) totals.lastEntry().getValue() - totals.firstEntry().getValue()) / Math.max(1, kept);
        return kept >= 20 && ratio > 1.2 ? ratio : 1;
    }
}
