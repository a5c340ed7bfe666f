package dev.dwell.core.slow;

import dev.dwell.core.call.CallPattern;
import dev.dwell.core.call.CallTotal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A request's calls, judged by how long each held it up. That is less than a call's own time where it ran beside other work,
 * or through a pause for garbage collection.
 */
final class CallRanking {
    /** The heaviest first. */
    final List<CallSummary> calls = new ArrayList<>();

    /** The call that held the request up longest, unless that is minor. */
    final @Nullable CallSummary dominant;

    /** How long it did. */
    final long dominantNanos;

    /** Whether that is longer than any part of the time outside calls. */
    final boolean leads;

    private final int[] ranks;

    CallRanking(SlowRequest request, TimedCalls timed, List<TimeSlice> segments, boolean trustAgent) {
        int count = request.calls().size();
        long[] held = new long[count];
        Map<Part, Long> outside = new EnumMap<>(Map.of(Part.UNOBSERVED, 0L));
        for (TimeSlice segment : segments) {
            if (segment.call() == TimedCalls.NONE || segment.part() == Part.GC) {
                outside.merge(segment.part(), segment.nanos(), Long::sum);
            } else {
                held[segment.call()] += segment.nanos();
            }
        }
        addCallsWithoutSpans(request, held);
        ranks = new int[count];
        int longest = TimedCalls.NONE;
        for (int call : IntStream.range(0, count)
                .boxed()
                .sorted(Comparator.comparing(timed::total, CallTotal.HEAVIEST_FIRST))
                .toList()) {
            CallTotal total = timed.total(call);
            ranks[call] = calls.size();
            calls.add(CallSummary.of(
                    total,
                    timed.caller(call, trustAgent),
                    CallPattern.of(total, (double) held[call] / Math.max(1, request.durationNanos()))));
            if (!total.isOther() && (longest == TimedCalls.NONE || held[call] > held[longest])) {
                longest = call;
            }
        }
        CallSummary first = longest == TimedCalls.NONE ? null : calls.get(ranks[longest]);
        dominantNanos = first == null ? 0 : held[longest];
        leads = dominantNanos > 0 && dominantNanos >= Collections.max(outside.values());
        dominant = first != null && (leads || first.pattern() != null) ? first : null;
    }

    /** Past a limit the agent sends no spans for short calls. They are taken to hold the request up as those with spans do. */
    private static void addCallsWithoutSpans(SlowRequest request, long[] held) {
        long[] spanned = new long[held.length];
        request.callSpans().forEach(span -> spanned[span.call()] += span.end() - span.start());
        for (int call = 0; call < held.length; call++) {
            long total = request.calls().get(call).total().totalNanos();
            double share = spanned[call] == 0 ? 1 : Math.min(1, (double) held[call] / spanned[call]);
            held[call] = Math.min(request.durationNanos(), Math.round(total * share));
        }
    }

    /** A call's index in {@link #calls}; null for {@link TimedCalls#NONE}. */
    @Nullable
    Integer rank(int call) {
        return call == TimedCalls.NONE ? null : ranks[call];
    }
}
