package dev.dwell.agent.call;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What is known of a statement that locks rows, and so may have to wait for another transaction. */
final class LockingStatement {
    private static final long NOTICEABLE_NANOS = 100_000_000;
    private static final int TIMES_ITS_FASTEST = 20;
    private static final Pattern TABLE =
            Pattern.compile("(?:^update |^insert into |^merge into | from )(?:only )?([^ (,]+)");
    private static final Pattern LOCKS = Pattern.compile("^(?:update|delete|insert|merge) | for (?:no key )?update");
    private static final Pattern BY_ID = Pattern.compile(" where (?:\\w+\\.)?id ?= ?\\?");

    /** One bit, chosen by the table's name, so that a transaction's tables fit in a word. */
    final long tableBit;

    private final boolean inserts;
    private final boolean byId;

    /** 0 until it has run. Threads may overwrite each other's, which only leaves it a little high. */
    private volatile long fastestNanos;

    private LockingStatement(String table, boolean inserts, boolean byId) {
        this.tableBit = 1L << ((table.hashCode() * 0x9E3779B9) >>> 26);
        this.inserts = inserts;
        this.byId = byId;
    }

    static @Nullable LockingStatement of(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        Matcher table = TABLE.matcher(lower);
        return LOCKS.matcher(lower).find() && table.find()
                ? new LockingStatement(
                        table.group(1),
                        lower.startsWith("insert"),
                        BY_ID.matcher(lower).find() && !lower.contains("(select ") && !lower.contains("( select "))
                : null;
    }

    void ran(long nanos) {
        if (fastestNanos == 0 || nanos < fastestNanos) {
            fastestNanos = nanos;
        }
    }

    /** Whether its own work cannot explain this time: it has been far faster, or it changes one row by its id. */
    boolean seemsBlocked(long nanos) {
        return !inserts
                && nanos >= NOTICEABLE_NANOS
                && (byId || (fastestNanos != 0 && nanos >= TIMES_ITS_FASTEST * fastestNanos));
    }

    /** Whether it is known to take about this long by itself. */
    boolean isAlwaysAsSlow(long nanos) {
        return !byId && fastestNanos > nanos / 4;
    }
}
