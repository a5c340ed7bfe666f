package dev.dwell.core.call;

import org.jspecify.annotations.Nullable;

/** The ways in which calls make a request slow. */
public enum CallPattern {
    REPEATED("repeated", "N+1"),
    ROW_LOCK("row-lock", "row lock"),
    POOL("pool", "connection pool"),
    SLOW("slow", "slow call");

    /** A call that holds a request up for less than this share of its time is minor. */
    private static final double NOTABLE = 0.1;

    private static final double SLOW_SHARE = 0.2;
    private static final long SLOW_NANOS = 10_000_000;

    private final String key;
    private final String label;

    CallPattern(String key, String label) {
        this.key = key;
        this.label = label;
    }

    /** The name in JSON. */
    public String key() {
        return key;
    }

    /** The words that people know it by. */
    public String label(String kind) {
        return this == SLOW ? "slow " + CallText.noun(kind) : label;
    }

    /** Null for no key, and for one that only a later version knows. */
    public static @Nullable CallPattern ofKey(@Nullable String key) {
        for (CallPattern pattern : values()) {
            if (pattern.key.equals(key)) {
                return pattern;
            }
        }
        return null;
    }

    /**
     * The pattern of one request's calls of one name; null if they are minor.
     *
     * @param share the part of the request's duration for which they held it up
     */
    public static @Nullable CallPattern of(CallTotal call, double share) {
        if (share < NOTABLE || call.isOther()) {
            return null;
        }
        if (call.isConnection()) {
            return POOL;
        }
        if (call.rowLockNanos() > call.totalNanos() / 2) {
            return ROW_LOCK;
        }
        if (call.count() >= CallTotal.REPEATS && call.maxNanos() <= call.totalNanos() / 2 && call.canBeBatched()) {
            return REPEATED;
        }
        return share >= SLOW_SHARE && call.maxNanos() >= SLOW_NANOS ? SLOW : null;
    }
}
