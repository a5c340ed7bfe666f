package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.Usage;
import java.util.List;

/** Resident memory keeps growing by more than the heap can account for. It is for readings that do not split it into parts. */
final class NativeMemoryRule {
    static final String CODE = "native-memory-growth";
    static final String ADVICE = "'dwell memory PID' samples the calls of malloc, and names the Java line.";

    /** The JIT and class loading alone add up to about this much while a JVM warms up. */
    private static final double LEAST_BYTES = 128 << 20;

    private NativeMemoryRule() {}

    static List<Finding> check(Evidence evidence) {
        return evidence.usage().stream()
                .map(readings -> readings.stream()
                        .filter(one ->
                                one.levels().keySet().containsAll(List.of("memory.rss.bytes", "heap.committed.bytes")))
                        .toList())
                .filter(readings -> readings.size() >= 3)
                .flatMap(readings -> check(readings).stream())
                .limit(1)
                .toList();
    }

    private static List<Finding> check(List<Usage> readings) {
        Usage first = readings.get(0);
        Usage last = readings.get(readings.size() - 1);
        double start = level(first, "memory.rss.bytes");
        double growth = level(last, "memory.rss.bytes") - start;
        double lateGrowth =
                level(last, "memory.rss.bytes") - level(readings.get(readings.size() / 2), "memory.rss.bytes");
        // Committed heap becomes resident only when it is first touched, which collections do without the heap's use
        // growing.
        boolean collected = Measures.orZero(
                        Measures.of(readings.subList(1, readings.size())).total("gc.pauses"))
                > 0;
        double touched =
                level(last, collected ? "heap.committed.bytes" : "heap.used.bytes") - level(first, "heap.used.bytes");
        double outside = growth - Math.max(0, Math.min(touched, level(last, "heap.committed.bytes") - 0.7 * start));
        if (outside < Math.max(LEAST_BYTES, start / 10) || lateGrowth < growth / 5) {
            return List.of();
        }
        double seconds = (last.endNanos() - first.endNanos()) / 1e9;
        double left = level(last, "memory.limit.bytes") - level(last, "memory.used.bytes");
        return List.of(new Finding(
                        CODE,
                        Finding.Severity.highIf(outside >= 2 * LEAST_BYTES && left < outside / seconds * 3600),
                        "Memory outside the Java heap keeps growing.",
                        "RSS grew by " + Units.size(growth) + " in " + Leak.time(seconds) + ", and at least "
                                + Units.size(outside) + " of that is not the Java heap.",
                        ADVICE)
                .with("rssGrowthBytes", growth)
                .with("outsideHeapBytes", outside)
                .with("seconds", seconds)
                .worstAt(Units.instant(last.endNanos())));
    }

    private static double level(Usage reading, String name) {
        return reading.levels().getOrDefault(name, 0.0);
    }
}
