package dev.dwell.core.request;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * How many requests ended in a range, fast and slow.
 *
 * @param all those of every endpoint
 * @param requests those of the endpoint that was asked for, or all; {@code slow} is a part of them
 */
public record Counted(long all, long requests, long slow, Hooks hooks) {
    public static Counted of(Collection<RequestStats> counts, @Nullable String request, Hooks hooks) {
        return new Counted(
                RequestStats.operations(counts, null),
                RequestStats.operations(counts, request),
                RequestStats.only(counts, request).stream()
                        .mapToLong(RequestStats::slowCount)
                        .sum(),
                hooks);
    }
}
