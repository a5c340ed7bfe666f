package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.call.CallPattern;
import dev.dwell.core.call.CallText;
import dev.dwell.core.call.CallTotal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Requests wait for a pool's connections, as the timed checkouts show. */
final class ConnectionPoolRule {
    private static final long MIN_NANOS = 100_000_000;
    private static final double MIN_NANOS_PER_REQUEST = 5e6;
    private static final double MIN_SHARE = 0.1;
    private static final int MIN_SLOW_REQUESTS = 3;

    private ConnectionPoolRule() {}

    static List<Finding> check(Evidence evidence) {
        List<EndpointCall> all = EndpointCall.all(evidence);
        Map<String, EndpointCall> starved = new TreeMap<>();
        byPool(all).forEach((pool, waits) -> {
            EndpointCall whole = sum(waits);
            List<EndpointCall> some =
                    waits.stream().filter(ConnectionPoolRule::starves).toList();
            if (starves(whole) || !some.isEmpty()) {
                starved.put(pool, starves(whole) ? whole : sum(some));
            }
        });
        byPool(EndpointCall.inSlowRequests(evidence, CallPattern.POOL)).forEach((pool, waits) -> {
            EndpointCall whole = sum(waits);
            if (whole.requests() >= MIN_SLOW_REQUESTS
                    || whole.call().errors() > 0
                    || PoolHolder.amongSlowRequests(pool, evidence.slow()).isPresent()) {
                starved.putIfAbsent(pool, whole);
            }
        });
        return starved.values().stream()
                .map(waits -> finding(waits, all, evidence))
                .toList();
    }

    /** Each pool's waits, the longest first. */
    private static Map<String, List<EndpointCall>> byPool(List<EndpointCall> calls) {
        return calls.stream()
                .filter(one -> one.call().isConnection())
                .sorted(Comparator.comparing(EndpointCall::call, CallTotal.HEAVIEST_FIRST))
                .collect(Collectors.groupingBy(one -> one.call().name()));
    }

    private static EndpointCall sum(List<EndpointCall> calls) {
        return calls.stream().reduce(EndpointCall::plus).orElseThrow();
    }

    /** The longest wait is left out, since a pool's first checkout may start the pool. */
    private static boolean starves(EndpointCall waits) {
        return waits.nanosWithoutLongest() >= MIN_NANOS
                && (double) waits.nanosWithoutLongest() / waits.requests()
                        >= Math.max(MIN_NANOS_PER_REQUEST, MIN_SHARE * waits.meanRequestNanos());
    }

    private static Finding finding(EndpointCall waits, List<EndpointCall> all, Evidence evidence) {
        CallTotal pool = waits.call();
        PoolHolder holder = PoolHolder.amongSlowRequests(pool.name(), evidence.slow())
                .or(() -> PoolHolder.amongStatements(pool, all))
                .orElse(null);
        String headline = "The connection pool " + CallText.quoted(pool.name()) + " is exhausted, above all for "
                + waits.endpoint() + CallText.from(pool.caller()) + ".";
        String details = waits.requestsText() + " waited " + Units.duration(waits.nanosPerRequest())
                + (waits.requests() == 1 ? "" : " on average") + " for a connection."
                + (pool.errors() == 0 ? "" : " Checkouts that failed: " + Units.count(pool.errors()) + ".")
                + (holder == null ? "" : " " + holder.sentence());
        return waits.describe(
                        evidence,
                        new Finding(
                                StarvedPoolRule.CODE,
                                Finding.Severity.HIGH,
                                headline,
                                details,
                                "Shorten what runs while a connection is held: slow statements, and other work inside transactions. Or enlarge the pool, if the database can take more."))
                .with("pool", pool.name())
                .with(
                        "waiters",
                        byPool(all).getOrDefault(pool.name(), List.of()).stream()
                                .map(EndpointCall::call)
                                .filter(call -> call.maxNanos() >= MIN_NANOS)
                                .map(CallTotal::caller)
                                .filter(Objects::nonNull)
                                .distinct()
                                .limit(5)
                                .toList())
                .with("holder", holder == null ? null : holder.statement())
                .with("holderCaller", holder == null ? null : holder.caller());
    }
}
