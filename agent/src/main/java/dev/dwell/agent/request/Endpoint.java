package dev.dwell.agent.request;

import dev.dwell.protocol.v1.RequestCount;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts the requests of one name, in a histogram whose buckets are at most a sixteenth wide. */
final class Endpoint {
    private static final int SUB_BITS = 4;
    private static final int UNIT_BITS = 8;
    private static final int BUCKETS = 32 << SUB_BITS;

    final String name;
    final long thresholdNanos;

    private final AtomicLongArray buckets = new AtomicLongArray(BUCKETS);
    private final LongAdder totalNanos = new LongAdder();
    private final AtomicLong slow = new AtomicLong();
    private long drainedNanos;

    Endpoint(String name, long thresholdNanos) {
        this.name = name;
        this.thresholdNanos = thresholdNanos;
    }

    void count(long nanos, boolean isSlow) {
        buckets.getAndIncrement(bucketOf(nanos));
        totalNanos.add(nanos);
        if (isSlow) {
            slow.incrementAndGet();
        }
    }

    /** What was counted since the last call; null if nothing was. */
    @Nullable
    RequestCount drain() {
        // Read first: a slow request is in its bucket before it is counted here, so this never exceeds the count.
        long slowSoFar = slow.get();
        RequestCount.Builder counts = RequestCount.newBuilder().setName(name);
        long requests = 0;
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            if (buckets.get(bucket) != 0) {
                long count = buckets.getAndSet(bucket, 0);
                counts.addLatencyNanos((lowerBound(bucket) + lowerBound(bucket + 1)) / 2)
                        .addLatencyCounts(count);
                requests += count;
            }
        }
        if (requests == 0) {
            return null;
        }
        long slowCount = Math.min(slowSoFar, requests);
        slow.addAndGet(-slowCount);
        long nanos = totalNanos.sum() - drainedNanos;
        drainedNanos += nanos;
        return counts.setCount(requests)
                .setSlowCount(slowCount)
                .setTotalNanos(nanos)
                .build();
    }

    private static int bucketOf(long nanos) {
        long units = Math.max(0, nanos) >> UNIT_BITS;
        int shift = Math.max(0, 63 - Long.numberOfLeadingZeros(units) - SUB_BITS);
        return (int) Math.min(BUCKETS - 1, ((long) shift << SUB_BITS) + (units >> shift));
    }

    private static long lowerBound(int bucket) {
        int shift = Math.max(0, (bucket >> SUB_BITS) - 1);
        return (long) (bucket - (shift << SUB_BITS)) << (shift + UNIT_BITS);
    }
}
