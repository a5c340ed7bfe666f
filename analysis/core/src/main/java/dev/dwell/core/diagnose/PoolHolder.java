package dev.dwell.core.diagnose;

import dev.dwell.core.call.CallPattern;
import dev.dwell.core.call.CallText;
import dev.dwell.core.call.CallTotal;
import dev.dwell.core.slow.CallSummary;
import dev.dwell.core.slow.SlowSummary;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What most likely keeps a pool's connections.
 *
 * @param statement null if they are kept while no statement runs
 */
record PoolHolder(
        String sentence,
        @Nullable String statement,
        @Nullable String caller) {
    /** How many of the longest waits are searched for a holder. */
    private static final int WAITS = 20;

    /** A slow request that got its connection at once, began before one that had to wait, and ran through most of that wait. */
    static Optional<PoolHolder> amongSlowRequests(String pool, List<SlowSummary> slow) {
        List<SlowSummary> waiters = slow.stream()
                .filter(request -> request.dominantCall() != null
                        && isCheckout(request.dominantCall(), pool)
                        && CallPattern.POOL.key().equals(request.dominantCall().pattern()))
                .sorted(Comparator.comparingDouble(request -> -request.durationMs()))
                .limit(WAITS)
                .toList();
        return slow.stream()
                .filter(request ->
                        request.calls().stream().anyMatch(call -> isCheckout(call, pool) && call.pattern() == null))
                .filter(request -> waiters.stream()
                        .anyMatch(waiter -> request.start().isBefore(waiter.start())
                                && at(request, 1).isAfter(at(waiter, 0.5))))
                .max(Comparator.comparingDouble(SlowSummary::durationMs))
                .map(PoolHolder::of);
    }

    private static boolean isCheckout(CallSummary call, String pool) {
        return call.kind().equals(CallTotal.CONNECTION) && call.name().equals(pool);
    }

    private static Instant at(SlowSummary request, double share) {
        return request.start().plusNanos(Math.round(request.durationMs() * share * 1e6));
    }

    private static PoolHolder of(SlowSummary request) {
        CallSummary call = request.dominantCall();
        String holder = "The likely holder is " + request.name() + ", which was slow meanwhile";
        if (call == null) {
            return new PoolHolder(
                    holder + (request.culprit() == null ? "" : " in " + request.culprit())
                            + ", outside its statements.",
                    null,
                    request.culprit());
        }
        return new PoolHolder(
                holder + " in " + CallText.quoted(call.name()) + CallText.from(call.caller()) + ".",
                call.name(),
                call.caller());
    }

    /** A connection is held for as long as its statements run, so the heaviest statement is suspect. */
    static Optional<PoolHolder> amongStatements(CallTotal waits, List<EndpointCall> all) {
        List<CallTotal> statements = all.stream()
                .map(EndpointCall::call)
                .filter(call -> call.kind().equals(CallTotal.SQL))
                .toList();
        return CallTotal.merge(statements).stream()
                .filter(call -> !call.isOther())
                .findFirst()
                .map(heaviest -> {
                    String statement = CallText.quoted(heaviest.name()) + CallText.from(heaviest.caller()) + ".";
                    // A statement that takes a tiny part of the waiting time cannot be what the waiting is for.
                    return heaviest.totalNanos() >= waits.totalNanos() / 100
                            ? new PoolHolder(
                                    "The likely holder is the statement that takes most time: " + statement,
                                    heaviest.name(),
                                    heaviest.caller())
                            : new PoolHolder(
                                    "No statement takes long, so connections are kept between statements, or leak.",
                                    null,
                                    null);
                });
    }
}
