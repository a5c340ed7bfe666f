package dev.dwell.core.call;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one kind and name that a request made, or that an endpoint's requests made.
 *
 * @param caller the application frame that made it, such as {@code com.acme.Owners.show:88}
 * @param requests how many requests made it
 * @param rowLockNanos the part of the time that was spent waiting for a row lock
 * @param rowLockHolder the request that held that lock; null if the wait is only inferred
 */
public record CallTotal(
        String kind,
        String name,
        long count,
        long totalNanos,
        long maxNanos,
        long errors,
        @Nullable String caller,
        long requests,
        long rowLockNanos,
        @Nullable String rowLockHolder) {
    public static final String SQL = "sql";
    public static final String CONNECTION = "connection";
    public static final String OTHER_KIND = "other";

    /** The name of the row that stands for all that did not fit in a table. */
    public static final String OTHER = "[other]";

    /** The most named rows in a merged table. */
    public static final int MAX_NAMES = 200;

    /** From this many calls in one request on, they are a loop. */
    public static final int REPEATS = 10;

    public static final Comparator<CallTotal> HEAVIEST_FIRST = Comparator.comparingLong(CallTotal::totalNanos)
            .reversed()
            .thenComparing(CallTotal::name)
            .thenComparing(CallTotal::kind);

    private static final Set<String> KINDS = Set.of(SQL, CONNECTION, "http", "grpc", "redis", "kafka");
    private static final Set<String> TRANSACTION_ENDS = Set.of("commit", "rollback");

    /** The caller is that of the heavier side, and the holder that of the longer wait. */
    public CallTotal plus(CallTotal other) {
        return new CallTotal(
                kind,
                name,
                count + other.count,
                totalNanos + other.totalNanos,
                Math.max(maxNanos, other.maxNanos),
                errors + other.errors,
                caller == null || (other.caller != null && other.totalNanos > totalNanos) ? other.caller : caller,
                requests + other.requests,
                rowLockNanos + other.rowLockNanos,
                rowLockHolder == null || (other.rowLockHolder != null && other.rowLockNanos > rowLockNanos)
                        ? other.rowLockHolder
                        : rowLockHolder);
    }

    /** This share of its counts and times. */
    public CallTotal times(double share) {
        return new CallTotal(
                kind,
                name,
                Math.round(count * share),
                Math.round(totalNanos * share),
                maxNanos,
                Math.round(errors * share),
                caller,
                Math.round(requests * share),
                Math.round(rowLockNanos * share),
                rowLockHolder);
    }

    /** One row for each kind and name, the heaviest first. Those past {@link #MAX_NAMES} join their kind's {@link #OTHER}. */
    public static List<CallTotal> merge(Collection<CallTotal> parts) {
        List<CallTotal> rows = sum(parts);
        if (rows.size() <= MAX_NAMES) {
            return rows;
        }
        List<CallTotal> bounded = new ArrayList<>();
        int named = 0;
        for (CallTotal row : rows) {
            bounded.add(!row.isOther() && named++ < MAX_NAMES ? row : row.asOther());
        }
        return sum(bounded);
    }

    private static List<CallTotal> sum(Collection<CallTotal> parts) {
        Map<List<String>, CallTotal> sums = new LinkedHashMap<>();
        for (CallTotal part : parts) {
            sums.merge(part.key(), part, CallTotal::plus);
        }
        return sums.values().stream().sorted(HEAVIEST_FIRST).toList();
    }

    private CallTotal asOther() {
        String known = KINDS.contains(kind) ? kind : OTHER_KIND;
        return new CallTotal(known, OTHER, count, totalNanos, maxNanos, errors, null, requests, rowLockNanos, null);
    }

    /** What makes two rows the same call. */
    public List<String> key() {
        return List.of(kind, name);
    }

    public boolean isOther() {
        return name.equals(OTHER);
    }

    public boolean isConnection() {
        return kind.equals(CONNECTION);
    }

    /** Whether many of these could be one. Checkouts and commits only follow the statements, and Kafka batches its own sends. */
    public boolean canBeBatched() {
        return !isOther()
                && !isConnection()
                && !kind.equals("kafka")
                && !TRANSACTION_ENDS.contains(name.toLowerCase(Locale.ROOT));
    }
}
