package dev.dwell.agent.slow;

import java.util.function.LongSupplier;

/** A token bucket of time for which the watchdog may hold the application up. */
final class PauseBudget {
    /** Under 1%, to leave room for the burst and for the last capture, whose cost is known only afterwards. */
    static final double SHARE = 0.008;

    static final long BURST_NANOS = 40_000_000;

    private final LongSupplier clock;
    private long balanceNanos = BURST_NANOS;
    private long refilled;

    PauseBudget(LongSupplier clock) {
        this.clock = clock;
        this.refilled = clock.getAsLong();
    }

    /** Half of the burst is reserved for requests that are likely to turn out slow. */
    synchronized boolean allows(boolean likelySlow) {
        long now = clock.getAsLong();
        balanceNanos = Math.min(BURST_NANOS, balanceNanos + (long) ((now - refilled) * SHARE));
        refilled = now;
        return balanceNanos > (likelySlow ? 0 : BURST_NANOS / 2);
    }

    synchronized void charge(long nanos) {
        balanceNanos -= nanos;
    }
}
