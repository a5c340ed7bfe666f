package dev.dwell.core.request;

import dev.dwell.core.Note;
import dev.dwell.core.query.Query;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How many requests ended in a range, fast and slow.
 *
 * @param all those of every endpoint
 * @param requests those of the endpoint that was asked for, or all; {@code slow} is a part of them
 * @param cut the requests in the batches that the range cuts
 */
public record Counted(long all, long requests, long slow, long cut, HookReport hooks) {
    /** The counts are called estimates when the cut batches hold more than this share of the requests. */
    private static final double NOTABLE_CUT = 0.05;

    public static Counted of(Collection<RequestStats> counts, @Nullable String request, HookReport hooks) {
        return new Counted(
                RequestStats.operations(counts, null),
                RequestStats.operations(counts, request),
                RequestStats.only(counts, request).stream()
                        .mapToLong(RequestStats::slowCount)
                        .sum(),
                counts.stream().mapToLong(RequestStats::cutCount).sum(),
                hooks);
    }

    /**
     * Null if the query's labels leave no JVM that counted a request.
     *
     * @param hooks asked only if they have something to explain
     */
    public static @Nullable Counted of(Collection<RequestStats> counts, Query query, Supplier<HookReport> hooks) {
        if (RequestStats.operations(counts, null) > 0) {
            return of(counts, query.request(), HookReport.without(HookReport.Source.AGENT));
        }
        return query.labels().isEmpty() ? of(counts, query.request(), hooks.get()) : null;
    }

    /** Why there are no requests, or what weakens their counts. */
    public List<Note> notes() {
        if (cut <= NOTABLE_CUT * all) {
            return hooks.notes(all);
        }
        return List.of(new Note(
                "counts-estimated",
                "Requests are counted for whole batches, and the time range cuts one. Its share was taken, so counts"
                        + " and latencies are estimates."));
    }
}
