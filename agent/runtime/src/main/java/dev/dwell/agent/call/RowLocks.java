package dev.dwell.agent.call;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The last transactions that held row locks for a while. A statement that returns just as one of them ends, on the same
 * table, was waiting for it. The database is never asked.
 */
public final class RowLocks {
    /** A shorter wait is not looked into. */
    static final long SHORTEST_WAIT_NANOS = 20_000_000;

    private static final long SHORTEST_HOLD_NANOS = 10_000_000;

    /** The waiter's answer may reach its thread this much later than the holder's. */
    private static final long SLACK_NANOS = 50_000_000;

    private static final int KEPT = 64;

    private final AtomicReferenceArray<@Nullable Release> releases = new AtomicReferenceArray<>(KEPT);
    private final AtomicInteger next = new AtomicInteger();

    /** Called when the commit begins, since the waiter may return before the commit does. Null if it was brief. */
    @Nullable
    Release releasing(String holder, long tableBits, long lockedAt, long now) {
        if (now - lockedAt < SHORTEST_HOLD_NANOS) {
            return null;
        }
        Release release = new Release(holder, tableBits, lockedAt, now);
        releases.set(next.getAndIncrement() & (KEPT - 1), release);
        return release;
    }

    /** The request whose transaction ended last before a statement's end; null if none fits. */
    @Nullable
    String holderFor(LockingStatement statement, long start, long end) {
        Release best = null;
        for (int i = 0; i < KEPT; i++) {
            Release release = releases.get(i);
            if (release != null
                    && (release.tableBits & statement.tableBit) != 0
                    && release.start > start
                    && release.start <= end
                    && (release.end == 0 || end <= release.end + SLACK_NANOS)
                    && (release.start - release.lockedAt >= (end - start) / 2 || !statement.isAlwaysAsSlow(end - start))
                    && (best == null || release.start > best.start)) {
                best = release;
            }
        }
        return best == null ? null : best.holder;
    }

    /** One commit or rollback. */
    static final class Release {
        final String holder;
        final long tableBits;
        final long lockedAt;
        final long start;

        /** 0 while it runs. */
        volatile long end;

        Release(String holder, long tableBits, long lockedAt, long start) {
            this.holder = holder;
            this.tableBits = tableBits;
            this.lockedAt = lockedAt;
            this.start = start;
        }
    }
}
