package dev.dwell.agent.request;

import dev.dwell.agent.call.EndpointCalls;
import dev.dwell.agent.config.Thresholds;
import dev.dwell.agent.stack.Origin;
import dev.dwell.protocol.v1.RequestCount;
import dev.dwell.protocol.v1.StackFrame;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Counts the requests of one name, and their calls. */
final class Endpoint {
    /** A request is suspect from this fraction of a low threshold. */
    private static final int SUSPECT_FRACTION = 4;

    final String name;
    volatile long thresholdNanos;
    final EndpointCalls calls;

    /** Whether it is named after a path, which any client can make up. */
    final boolean fromPath;

    /** Null where a setting gives the threshold. */
    private volatile @Nullable Tail tail;

    private final AtomicLongArray buckets = new AtomicLongArray(Latencies.BUCKETS);
    private final LongAdder totalNanos = new LongAdder();
    private final AtomicLong slow = new AtomicLong();
    private final AtomicLong errors = new AtomicLong();
    private final AtomicLong maxNanos = new AtomicLong();
    private long drainedNanos;
    private long learntNanos;

    Endpoint(String name, long thresholdNanos, boolean hasTail, boolean fromPath, EndpointCalls calls) {
        this.name = name;
        this.thresholdNanos = thresholdNanos;
        this.tail = hasTail ? new Tail() : null;
        this.fromPath = fromPath;
        this.calls = calls;
    }

    /** For the thread that drains it. */
    void setThreshold(long nanos, boolean hasTail) {
        thresholdNanos = nanos;
        if (hasTail != (tail != null)) {
            tail = hasTail ? new Tail() : null;
        }
    }

    void count(long nanos, boolean isSlow, boolean failed) {
        if (nanos > maxNanos.get()) {
            raiseMax(nanos);
        }
        buckets.getAndIncrement(Latencies.bucketOf(nanos));
        totalNanos.add(nanos);
        if (isSlow) {
            slow.incrementAndGet();
        }
        if (failed) {
            errors.incrementAndGet();
        }
    }

    private void raiseMax(long nanos) {
        long known = maxNanos.get();
        while (nanos > known && !maxNanos.compareAndSet(known, nanos)) {
            known = maxNanos.get();
        }
    }

    long tailNanos() {
        Tail tail = this.tail;
        return tail == null ? Thresholds.NEVER : tail.fromNanos;
    }

    /** The age from which a request may turn out to be kept, though it is too young for the usual snapshots to explain. */
    long suspectNanos() {
        Tail tail = this.tail;
        return tail == null ? suspectNanos(thresholdNanos) : tail.suspectNanos;
    }

    static long suspectNanos(long thresholdNanos) {
        return thresholdNanos >= Thresholds.AUTO_NANOS
                ? Thresholds.NEVER
                : Math.max(Tail.SHORTEST_NANOS / 2, thresholdNanos / SUSPECT_FRACTION);
    }

    void learnTail() {
        long nanos = totalNanos.sum();
        if (tail != null && nanos != learntNanos) {
            learntNanos = nanos;
            tail.update(buckets);
        }
    }

    /** What was counted since the last call; null if nothing was. */
    @Nullable
    RequestCount drain(Function<Origin, @Nullable StackFrame> callerOf) {
        // Read first: a request is in its bucket before it is counted in these, so they never exceed the count.
        long slowSoFar = slow.get();
        long errorsSoFar = errors.get();
        RequestCount.Builder counts = RequestCount.newBuilder().setName(name);
        long requests = 0;
        for (int bucket = 0; bucket < Latencies.BUCKETS; bucket++) {
            if (buckets.get(bucket) != 0) {
                long count = buckets.getAndSet(bucket, 0);
                counts.addLatencyNanos((Latencies.lowerBound(bucket) + Latencies.lowerBound(bucket + 1)) / 2)
                        .addLatencyCounts(count);
                requests += count;
                if (tail != null) {
                    tail.remember(bucket, count);
                }
            }
        }
        if (requests == 0) {
            calls.retireIdle();
            return null;
        }
        if (tail != null) {
            tail.fade();
        }
        long slowCount = Math.min(slowSoFar, requests);
        long errorCount = Math.min(errorsSoFar, requests);
        slow.addAndGet(-slowCount);
        errors.addAndGet(-errorCount);
        long nanos = totalNanos.sum() - drainedNanos;
        drainedNanos += nanos;
        calls.drain(counts, callerOf);
        return counts.setCount(requests)
                .setSlowCount(slowCount)
                .setErrorCount(errorCount)
                .setTotalNanos(nanos)
                .setMaxNanos(maxNanos.getAndSet(0))
                .build();
    }
}
