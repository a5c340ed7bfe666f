package dev.dwell.agent.lock;

import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.jvm.HeapShare;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/**
 * Picks waits in proportion to their length, so that the weights add up to the time waited, less one interval at most.
 * The interval doubles as a batch fills, which bounds its samples and their stacks however many threads begin to wait.
 */
final class WaitSampler {
    private static final long LEAST_INTERVAL_NANOS = 100_000;
    private static final int SAMPLES_PER_DOUBLING = 128;
    private static final long MOST_INTERVAL_NANOS = 1L << 50;

    /** The stacks of twenty doublings fit, and by then a sample stands for 100 s of waiting. */
    private static final long BYTES_PER_DOUBLING = HeapShare.atMost(16 << 20) / 20;

    private final HeapBudgets budgets;
    private final AtomicLong unsampledNanos = new AtomicLong();
    private final AtomicInteger samples = new AtomicInteger();

    /** A sample with a large stack counts as several towards a doubling. */
    private final AtomicInteger usedSlots = new AtomicInteger();

    private final LongAdder sampledNanos = new LongAdder();
    private volatile long intervalNanos = LEAST_INTERVAL_NANOS;

    WaitSampler(HeapBudgets budgets) {
        this.budgets = budgets;
    }

    /** How much waiting this wait stands for; 0 if it is not picked. */
    long weigh(long nanos) {
        long interval = intervalNanos;
        if (nanos < interval) {
            long sum = unsampledNanos.addAndGet(nanos);
            if (sum < interval || !unsampledNanos.compareAndSet(sum, sum - interval)) {
                return 0;
            }
        }
        long weight = Math.max(nanos, interval);
        sampledNanos.add(weight);
        return weight;
    }

    /** For each wait that was picked, with the size of its stack. */
    void charge(long stackBytes) {
        long perDoubling = budgets.scale(BYTES_PER_DOUBLING);
        int slots = (int) Math.max(1, Math.min(SAMPLES_PER_DOUBLING, stackBytes * SAMPLES_PER_DOUBLING / perDoubling));
        samples.incrementAndGet();
        if (usedSlots.addAndGet(slots) % SAMPLES_PER_DOUBLING < slots) {
            intervalNanos = Math.min(MOST_INTERVAL_NANOS, 2 * intervalNanos);
        }
    }

    /** Begins a batch, at an interval that gives two doublings' samples if it has as much waiting as the last. */
    void restart() {
        int slotsEach = usedSlots.getAndSet(0) / Math.max(1, samples.getAndSet(0));
        long fitting = sampledNanos.sumThenReset() / (3 * SAMPLES_PER_DOUBLING) * slotsEach;
        intervalNanos = Math.max(LEAST_INTERVAL_NANOS, Math.min(intervalNanos, fitting));
        unsampledNanos.updateAndGet(left -> Math.min(left, intervalNanos));
    }
}
