package dev.dwell.agent.health;

import dev.dwell.protocol.v1.Latency;

/** Totals of one measured latency. */
public final class Timing {
    private long count;
    private long sumNanos;
    private long maxNanos;

    public synchronized void add(long nanos) {
        count++;
        sumNanos += Math.max(0, nanos);
        maxNanos = Math.max(maxNanos, nanos);
    }

    synchronized Latency toProto() {
        return Latency.newBuilder()
                .setCount(count)
                .setSumNanos(sumNanos)
                .setMaxNanos(maxNanos)
                .build();
    }
}
