package dev.dwell.agent.lock;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/**
 * Picks waits in proportion to their length, so that the weights add up to the time waited, less one interval at most.
 * The interval doubles as a batch fills, which bounds its samples however many threads begin to wait.
 */
final class WaitSampler {
    private static final long LEAST_INTERVAL_NANOS = 100_000;
    private static final int SAMPLES_PER_DOUBLING = 128;
    private static final long MOST_INTERVAL_NANOS = 1L << 50;

    private final AtomicLong unsampledNanos = new AtomicLong();
    private final AtomicInteger samples = new AtomicInteger();
    private final LongAdder sampledNanos = new LongAdder();
    private volatile long intervalNanos = LEAST_INTERVAL_NANOS;

    /** How much waiting this wait stands for; 0 if it is not picked. */
    long weigh(long nanos) {
        long interval = intervalNanos;
        if (nanos < interval) {
            long sum = unsampledNanos.addAndGet(nanos);
            if (sum < interval || !unsampledNanos.compareAndSet(sum, sum - interval)) {
                return 0;
            }
        }
        if (samples.incrementAndGet() % SAMPLES_PER_DOUBLING == 0) {
            intervalNanos = Math.min(MOST_INTERVAL_NANOS, 2 * intervalNanos);
        }
        long weight = Math.max(nanos, interval);
        sampledNanos.add(weight);
        return weight;
    }

    /** Begins a batch, at an interval that gives two doublings' samples if it has as much waiting as the last. */
    void restart() {
        long fitting = sampledNanos.sumThenReset() / (3 * SAMPLES_PER_DOUBLING);
        intervalNanos = Math.max(LEAST_INTERVAL_NANOS, Math.min(intervalNanos, fitting));
        unsampledNanos.updateAndGet(left -> Math.min(left, intervalNanos));
        samples.set(0);
    }
}
