package dev.dwell.server.store;

import java.util.Locale;

/**
 * The tables that every store has. Each row begins with its interval's service, instance, write and times. The order is
 * that of writing: an interval counts once its row in the last table is there.
 */
public enum Table {
    PROFILES,
    NOTES,
    REQUESTS,
    CALLS,
    READINGS,
    AGENTS,
    SLOW_SUMMARIES,
    INTERVALS;

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
