package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.call.CallPattern;
import dev.dwell.core.call.CallTotal;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.slow.CallPath;
import dev.dwell.core.slow.CallSummary;
import dev.dwell.core.slow.SlowSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One call of one endpoint, added up over some of its requests.
 *
 * @param meanRequestNanos how long those requests took on average
 * @param slowOnly whether they are only the slow ones that this call held up
 */
record EndpointCall(String endpoint, CallTotal call, double meanRequestNanos, boolean slowOnly) {
    /** The most findings of one sort. */
    private static final int MAX_FINDINGS = 5;

    /** Over all the requests that ended. */
    static List<EndpointCall> all(Evidence evidence) {
        List<EndpointCall> calls = new ArrayList<>();
        for (RequestStats endpoint : evidence.requests()) {
            for (CallTotal call : endpoint.calls()) {
                if (endpoint.count() > 0 && call.count() > 0 && !call.isOther()) {
                    calls.add(new EndpointCall(
                            endpoint.name(), call, (double) endpoint.totalNanos() / endpoint.count(), false));
                }
            }
        }
        return calls;
    }

    /** Over the slow requests whose dominant call has a pattern. They show what averages hide, and what has not ended yet. */
    static List<EndpointCall> inSlowRequests(Evidence evidence, CallPattern pattern) {
        Map<List<String>, EndpointCall> sums = new LinkedHashMap<>();
        for (SlowSummary request : evidence.slow()) {
            CallSummary call = request.dominantCall();
            if (call != null && pattern.key().equals(call.pattern())) {
                sums.merge(
                        List.of(request.name(), call.kind(), call.name()),
                        new EndpointCall(request.name(), call.total(), request.durationMs() * 1e6, true),
                        EndpointCall::plus);
            }
        }
        return List.copyOf(sums.values());
    }

    /**
     * The heaviest calls that pass a test, each once, at the endpoint where it takes most time. Slow requests add only the
     * calls that the totals do not show.
     */
    static List<EndpointCall> worst(Evidence evidence, CallPattern pattern, Predicate<EndpointCall> test) {
        Set<List<String>> seen = new HashSet<>();
        return Stream.concat(all(evidence).stream(), inSlowRequests(evidence, pattern).stream())
                .filter(test)
                .sorted(Comparator.comparing(EndpointCall::slowOnly)
                        .thenComparing(EndpointCall::call, CallTotal.HEAVIEST_FIRST))
                .filter(one -> seen.add(one.call.key()))
                .limit(MAX_FINDINGS)
                .toList();
    }

    /** The endpoint is that of the heavier side. */
    EndpointCall plus(EndpointCall other) {
        return new EndpointCall(
                other.call.totalNanos() > call.totalNanos() ? other.endpoint : endpoint,
                call.plus(other.call),
                (meanRequestNanos * requests() + other.meanRequestNanos * other.requests())
                        / (requests() + other.requests()),
                slowOnly);
    }

    /** How many requests made the call. */
    long requests() {
        return Math.max(1, call.requests());
    }

    double timesPerRequest() {
        return (double) call.count() / requests();
    }

    double nanosPerRequest() {
        return (double) call.totalNanos() / requests();
    }

    /** The time without the longest call, which may have been the first: one that loads classes, or opens a connection. */
    long nanosWithoutLongest() {
        return Math.max(0, call.totalNanos() - call.maxNanos());
    }

    /** Such as "3 slow requests". */
    String requestsText() {
        return Units.count(requests()) + (slowOnly ? " slow" : "") + (requests() == 1 ? " request" : " requests");
    }

    /** Adds the cost, the evidence and the frame that every finding about a call has. */
    Finding describe(Evidence evidence, Finding finding) {
        String caller = call.caller();
        Map<String, Double> nanos = new HashMap<>();
        (slowOnly ? List.of(this) : all(evidence))
                .stream()
                        .filter(one -> one.call.key().equals(call.key()))
                        .forEach(one -> nanos.merge(one.endpoint, (double) one.call.totalNanos(), Double::sum));
        return finding.costing(Cost.toRequests(evidence, nanos))
                .with("endpoint", endpoint)
                .with("kind", call.kind())
                .with("call", call.name())
                .with("caller", caller)
                .with("requests", requests())
                .with("perRequest", timesPerRequest())
                .with("msPerRequest", nanosPerRequest() / 1e6)
                .with("maxMs", call.maxNanos() / 1e6)
                .in(
                        null,
                        caller == null
                                ? List.of()
                                : List.of(CallPath.Site.parse(caller).name()));
    }
}
