package dev.dwell.agent.slow;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A token bucket of time for which the watchdog may hold the application up. */
final class PauseBudget {
    /** Under 1%, to leave room for the burst and for the last capture, whose cost is known only afterwards. */
    static final double SHARE = 0.008;

    static final long BURST_NANOS = 40_000_000;

    /** The part of it that close looks at young requests may take. */
    static final double CLOSE_LOOK_SHARE = 0.002;

    /** Beside it, for the stacks of long waits for locks. Each is read once. */
    private static final double LOCK_WAIT_SHARE = 0.001;

    private final LongSupplier clock;
    private final double share;
    private final @Nullable PauseBudget whole;
    private long balanceNanos = BURST_NANOS;
    private long refilled;

    PauseBudget(LongSupplier clock) {
        this(clock, SHARE, null);
    }

    private PauseBudget(LongSupplier clock, double share, @Nullable PauseBudget whole) {
        this.clock = clock;
        this.share = share;
        this.whole = whole;
        this.refilled = clock.getAsLong();
    }

    /** A smaller budget that also spends from this one, and never from its reserve. */
    PauseBudget forCloseLooks() {
        return new PauseBudget(clock, CLOSE_LOOK_SHARE, this);
    }

    /** A small budget of its own, which slow requests cannot use up. */
    PauseBudget forLockWaits() {
        return new PauseBudget(clock, LOCK_WAIT_SHARE, null);
    }

    /** Half of the burst is reserved for requests that are likely to turn out slow. */
    synchronized boolean allows(boolean likelySlow) {
        long now = clock.getAsLong();
        balanceNanos = Math.min(BURST_NANOS, balanceNanos + (long) ((now - refilled) * share));
        refilled = now;
        return balanceNanos > (likelySlow ? 0 : BURST_NANOS / 2) && (whole == null || whole.allows(false));
    }

    /** Charges an estimate before the work, so that other threads see the debt. False if there is nothing to spend. */
    synchronized boolean reserve(long nanos, boolean likelySlow) {
        boolean allowed = allows(likelySlow);
        if (allowed) {
            charge(nanos);
        }
        return allowed;
    }

    /** A negative amount gives back what was reserved and not used. */
    synchronized void charge(long nanos) {
        balanceNanos -= nanos;
        if (whole != null) {
            whole.charge(nanos);
        }
    }
}
