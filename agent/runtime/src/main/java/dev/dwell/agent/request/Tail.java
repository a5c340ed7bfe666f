package dev.dwell.agent.request;

import dev.dwell.agent.config.Thresholds;
import java.util.concurrent.atomic.AtomicLongArray;

/** Where one endpoint's outliers begin, learnt from its recent requests. Only the profiler's thread writes it. */
final class Tail {
    static final long SHORTEST_NANOS = 20_000_000;
    private static final int FEWEST_REQUESTS = 20;

    /** Past this many requests, each batch leaves the older ones half their weight. */
    private static final int REMEMBERED_REQUESTS = 500;

    /** This many times the median is an outlier, even where more than one request in a hundred takes it. */
    private static final int FAR_FROM_MEDIAN = 5;

    private final float[] history = new float[Latencies.BUCKETS];
    private double remembered;

    /** A request of this length is an outlier. */
    volatile long fromNanos = Thresholds.NEVER;

    /** A request of this age may turn out to be one. */
    volatile long suspectNanos = Thresholds.NEVER;

    void remember(int bucket, long count) {
        history[bucket] += (float) count;
        remembered += (double) count;
    }

    void fade() {
        if (remembered > REMEMBERED_REQUESTS) {
            remembered /= 2;
            for (int bucket = 0; bucket < history.length; bucket++) {
                history[bucket] /= 2;
            }
        }
    }

    /** @param current the requests that it has not been given to remember yet */
    void update(AtomicLongArray current) {
        double[] upTo = new double[history.length];
        double total = 0;
        for (int bucket = 0; bucket < upTo.length; bucket++) {
            total += history[bucket] + (double) current.get(bucket);
            upTo[bucket] = total;
        }
        if (total >= FEWEST_REQUESTS) {
            long median = percentile(upTo, 0.5);
            long from = Math.max(2 * median, Math.min(percentile(upTo, 0.99), FAR_FROM_MEDIAN * median));
            fromNanos = Math.max(SHORTEST_NANOS, from);
            suspectNanos = Math.max(SHORTEST_NANOS / 2, Math.min(from, percentile(upTo, 0.95)));
        }
    }

    private static long percentile(double[] upTo, double share) {
        int bucket = 0;
        while (upTo[bucket] < share * upTo[upTo.length - 1]) {
            bucket++;
        }
        return Latencies.lowerBound(bucket + 1);
    }
}
