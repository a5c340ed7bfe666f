package dev.dwell.core.deploy;

import dev.dwell.core.resources.Usage;
import dev.dwell.core.source.JvmRun;
import java.util.List;

/** Finds where a JVM's warm-up ends: two minutes after its first request, or after a third of its time since, if that is sooner. */
public final class WarmUp {
    private static final long LONGEST_NANOS = 120_000_000_000L;
    private static final String REQUESTS = "requests";

    private WarmUp() {}

    /**
     * Requests are counted by the batch, so it ends with one. The last batch is always left.
     *
     * @param readings the JVM's, in time order
     */
    public static long endNanos(JvmRun jvm, List<Usage> readings) {
        long first = jvm.startNanos();
        if (jvm.fromNanos() - first < LONGEST_NANOS) {
            first = readings.stream()
                    .filter(reading -> reading.amounts().getOrDefault(REQUESTS, 0.0) > 0)
                    .findFirst()
                    .map(reading -> reading.endNanos() - reading.durationNanos())
                    .orElse(first);
        }
        long last = readings.stream()
                .filter(reading -> reading.amounts().getOrDefault(REQUESTS, 1.0) > 0)
                .mapToLong(Usage::endNanos)
                .max()
                .orElse(jvm.toNanos());
        long wanted = first + Math.min(LONGEST_NANOS, (last - first) / 3);
        if (wanted <= jvm.fromNanos() || readings.isEmpty()) {
            return Math.max(wanted, jvm.fromNanos());
        }
        long end = jvm.fromNanos();
        for (Usage reading : readings) {
            if (end < wanted && reading.endNanos() < last) {
                end = reading.endNanos();
            }
        }
        return end;
    }
}
