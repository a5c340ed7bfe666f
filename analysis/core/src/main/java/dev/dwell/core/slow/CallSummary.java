package dev.dwell.core.slow;

import dev.dwell.core.call.CallPattern;
import dev.dwell.core.call.CallText;
import dev.dwell.core.call.CallTotal;
import org.jspecify.annotations.Nullable;

/**
 * One request's calls of one kind and name.
 *
 * @param shortName the name as sentences and tables give it
 * @param pattern a {@link CallPattern#key}; null if the calls are minor
 */
public record CallSummary(
        String kind,
        String name,
        String shortName,
        long count,
        double totalMs,
        double maxMs,
        long errors,
        @Nullable String caller,
        double rowLockMs,
        @Nullable String rowLockHolder,
        @Nullable String pattern) {
    static CallSummary of(CallTotal total, @Nullable String caller, @Nullable CallPattern pattern) {
        return new CallSummary(
                total.kind(),
                total.name(),
                CallText.shortName(total.name()),
                total.count(),
                total.totalNanos() / 1e6,
                total.maxNanos() / 1e6,
                total.errors(),
                caller,
                total.rowLockNanos() / 1e6,
                total.rowLockHolder(),
                pattern == null ? null : pattern.key());
    }

    /** For adding up over requests. */
    public CallTotal total() {
        return new CallTotal(
                kind,
                name,
                count,
                Math.round(totalMs * 1e6),
                Math.round(maxMs * 1e6),
                errors,
                caller,
                1,
                Math.round(rowLockMs * 1e6),
                rowLockHolder);
    }
}
