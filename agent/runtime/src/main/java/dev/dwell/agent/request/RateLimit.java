package dev.dwell.agent.request;

/** Allows something once in so long, with a burst. Threads that race may each be allowed. */
final class RateLimit {
    private final long everyNanos;
    private final int burst;
    private volatile long debtUntil;

    RateLimit(long everyNanos, int burst) {
        this.everyNanos = everyNanos;
        this.burst = burst;
    }

    boolean allows(long now) {
        long debt = Math.max(debtUntil, now);
        if (debt - now >= burst * everyNanos) {
            return false;
        }
        debtUntil = debt + everyNanos;
        return true;
    }

    /** For what turned out to cost as much as so many more. */
    void charge(int times) {
        long debt = debtUntil;
        debtUntil = debt + times * everyNanos;
    }
}
