package dev.dwell.agent.slow;

/**
 * Decides when the wheel takes quick ticks between its usual ones. They find outliers in time for a look, but waking
 * that often is the dearest thing that the agent does to a quiet service, so long requests must earn them.
 */
final class WheelPace {
    static final long QUICK_TICK_NANOS = 20_000_000;

    /** Quick ticks end when no request has begun for this long. */
    private static final long QUIET_NANOS = 500_000_000;

    /** A minute's worth, which is also what it starts with. */
    private static final int MOST_TICKS = 3000;

    private static final int TICKS_PER_LONG_REQUEST = 250;

    private int ticksLeft = MOST_TICKS;
    private long lastArrival;

    void arrived(long now) {
        lastArrival = now;
    }

    void sawLongRequest() {
        ticksLeft = Math.min(MOST_TICKS, ticksLeft + TICKS_PER_LONG_REQUEST);
    }

    void ticked() {
        ticksLeft = Math.max(0, ticksLeft - 1);
    }

    /** Whether no request has begun for a quick tick. */
    boolean isLull(long now) {
        return now - lastArrival > QUICK_TICK_NANOS;
    }

    /** Whether no request has begun for so long that quick ticks would find nothing. */
    boolean isQuiet(long now) {
        return now - lastArrival > QUIET_NANOS;
    }

    boolean hasTicksLeft() {
        return ticksLeft > 0;
    }
}
