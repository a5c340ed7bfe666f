package dev.dwell.core.diagnose;

import static dev.dwell.core.resources.Measures.orZero;

import dev.dwell.core.Units;
import dev.dwell.core.call.CallText;
import dev.dwell.core.deploy.Change;
import dev.dwell.core.deploy.EndpointChange;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.slow.CallPath;
import dev.dwell.core.slow.Part;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An endpoint is slower, fails more or costs more than on the earlier side of a comparison, beyond noise. */
public final class RegressionRule {
    private static final String CODE = "regression";
    private static final int FEWEST_REQUESTS = 10;
    /** Less is no regression, however sure. */
    private static final double LEAST_MS = 1;

    private static final double LEAST_SHARE = 0.1;
    private static final double LEAST_ERROR_RATE = 0.01;
    private static final double LEAST_BYTES = 100 << 10;
    private static final double SEVERE_MS = 100;
    private static final int MAX_FINDINGS = 5;
    /** A request that was slow for one of these may have met a busier machine, and not a change. */
    private static final Set<String> BY_CHANCE = Set.of(Part.RUN_QUEUE.key(), Part.UNOBSERVED.key(), Part.GC.key());

    /** @param frame empty if unknown */
    private record Blame(
            String cause,
            String details,
            String frame,
            @Nullable String type,
            @Nullable String call) {}

    private RegressionRule() {}

    /** @param since completes "Regression in GET /a ...", such as "since version 2" */
    public static List<Finding> check(List<EndpointChange> endpoints, String since) {
        return Ranking.of(endpoints.stream()
                        .filter(endpoint -> Math.min(endpoint.beforeCount(), endpoint.afterCount()) >= FEWEST_REQUESTS)
                        .flatMap(endpoint -> Stream.ofNullable(check(endpoint, since)))
                        .toList())
                .stream()
                .limit(MAX_FINDINGS)
                .toList();
    }

    private static @Nullable Finding check(EndpointChange endpoint, String since) {
        boolean slower = endpoint.tail().fromMs() != null
                || Stream.of(endpoint.meanMs(), endpoint.p50Ms())
                        .anyMatch(latency -> latency.grew() && latency.added() >= LEAST_MS);
        boolean fails = endpoint.errorRate().grew() && endpoint.errorRate().added() >= LEAST_ERROR_RATE;
        Blame blame = ofCalls(endpoint)
                .or(() -> ofProfile(endpoint, Signal.CPU, endpoint.cpuNanosPerRequest(), LEAST_MS * 1e6))
                .or(() -> slower ? ofTail(endpoint) : Optional.empty())
                .or(() -> fails ? Optional.of(new Blame("more requests fail", "", "", null, null)) : Optional.empty())
                .or(() -> ofProfile(endpoint, Signal.ALLOC, endpoint.bytesPerRequest(), LEAST_BYTES))
                .orElse(null);
        if (blame == null && !slower) {
            return null;
        }
        double addedMs = Math.max(endpoint.meanMs().added(), endpoint.p99Ms().added());
        String details = (blame == null
                        ? "No call or frame accounts for it, so the machine or the load may differ."
                        : blame.details)
                + " The mean went " + endpoint.meanMs().inWords(Units::millis) + ", and p99 "
                + endpoint.p99Ms().inWords(Units::millis) + "."
                + (fails ? " Errors went " + endpoint.errorRate().inWords(Units::percent) + "." : "");
        String name = endpoint.name();
        return new Finding(
                        CODE,
                        Finding.Severity.of(fails || (blame != null && slower && addedMs >= SEVERE_MS), blame != null),
                        "Regression in " + name + " " + since + ": " + (blame == null ? "it is slower" : blame.cause)
                                + ".",
                        details,
                        "'dwell compare' has all that changed. Take this out of the request or make it cheaper, or roll back.")
                .costing(
                        fails
                                ? null
                                : Cost.toRequests(
                                        Map.of(name, endpoint.meanMs().added() * 1e6 * endpoint.afterCount()),
                                        Map.of(name, orZero(endpoint.meanMs().after()) * 1e6 * endpoint.afterCount())))
                .with("endpoint", name)
                .with("call", blame == null ? null : blame.call)
                .with("caller", blame == null || blame.call == null || blame.frame.isEmpty() ? null : blame.frame)
                .with("meanMsBefore", endpoint.meanMs().before())
                .with("meanMsAfter", endpoint.meanMs().after())
                .with("p99MsBefore", endpoint.p99Ms().before())
                .with("p99MsAfter", endpoint.p99Ms().after())
                .in(
                        blame == null ? null : blame.type,
                        blame == null || blame.frame.isEmpty()
                                ? List.of()
                                : List.of(CallPath.Site.parse(blame.frame).name()));
    }

    /** A call that only took another's place, or whose time does not show in the latency, is not to blame. */
    private static Optional<Blame> ofCalls(EndpointChange endpoint) {
        double allAddedMs = endpoint.calls().stream()
                .mapToDouble(call -> call.msPerRequest().added())
                .sum();
        return endpoint.calls().stream()
                .filter(call -> call.msPerRequest().grew() || call.perRequest().grew())
                .filter(call -> {
                    double addedMs = call.msPerRequest().added();
                    double eachMs = addedMs / orZero(call.requestShare().after());
                    boolean inMean = addedMs
                                    >= Math.max(
                                            LEAST_MS,
                                            LEAST_SHARE
                                                    * orZero(endpoint.meanMs().before()))
                            && endpoint.meanMs().added() >= addedMs / 4;
                    boolean inTail = eachMs
                                    >= Math.max(
                                            10 * LEAST_MS,
                                            2
                                                    * LEAST_SHARE
                                                    * orZero(endpoint.p99Ms().before()))
                            && endpoint.p99Ms().added() >= eachMs / 4;
                    return addedMs > 0 && allAddedMs >= addedMs / 2 && (inMean || inTail);
                })
                .findFirst()
                .map(RegressionRule::ofCall);
    }

    private static Blame ofCall(EndpointChange.CallChange call) {
        String named = CallText.quoted(call.name()) + CallText.from(call.caller());
        String caller = Objects.requireNonNullElse(call.caller(), "");
        double times = orZero(call.perRequest().after());
        if (orZero(call.perRequest().before()) == 0) {
            return new Blame(
                    "the new " + CallText.noun(call.kind()) + " " + named,
                    Units.percent(orZero(call.requestShare().after())) + " of requests make it, and it takes them "
                            + Units.millis(orZero(call.msPerRequest().after())
                                    / orZero(call.requestShare().after())) + ".",
                    caller,
                    null,
                    call.name());
        }
        return call.perRequest().grew()
                ? new Blame(
                        "more runs of " + named,
                        "Its runs a request went "
                                + call.perRequest().inWords(count -> Units.format(count, Units.COUNT)) + ".",
                        caller,
                        null,
                        call.name())
                : new Blame(
                        "the slower " + CallText.noun(call.kind()) + " " + named,
                        "It now takes "
                                + Units.millis(orZero(call.msPerRequest().after()) / times) + ", and took "
                                + Units.millis(orZero(call.msPerRequest().before())
                                        / orZero(call.perRequest().before()))
                                + ".",
                        caller,
                        null,
                        call.name());
    }

    private static Optional<Blame> ofProfile(EndpointChange endpoint, String type, Change whole, double least) {
        boolean cpu = type.equals(Signal.CPU);
        DoubleFunction<String> format = cpu ? Units::duration : Units::size;
        return endpoint.frames().stream()
                .filter(frame -> frame.type().equals(type)
                        && whole.grew()
                        && whole.added() >= least
                        && frame.perRequest().added() >= whole.added() / 4)
                .findFirst()
                .map(frame -> new Blame(
                        (cpu ? "more CPU time in " : "more allocation in ") + frame.name(),
                        "For a request, that went " + frame.perRequest().inWords(format) + ".",
                        frame.name(),
                        type,
                        null));
    }

    private static Optional<Blame> ofTail(EndpointChange endpoint) {
        Double fromMs = endpoint.tail().fromMs();
        return endpoint.tail().causes().stream()
                .filter(cause -> !BY_CHANCE.contains(cause.cause())
                        && cause.kept() >= 2
                        && cause.medianMs() >= 0.9 * orZero(fromMs))
                .flatMap(cause -> Stream.ofNullable(cause.culprit())
                        .map(culprit -> new Blame(
                                "slow requests are " + activity(cause.cause()) + " in " + culprit,
                                (fromMs == null
                                                ? ""
                                                : Units.percent(endpoint.tail().share()) + " of requests now take "
                                                        + Units.millis(fromMs) + " or more. ")
                                        + "'dwell slow --id " + cause.exampleId() + "' explains one.",
                                culprit,
                                null,
                                cause.call())))
                .findFirst();
    }

    private static String activity(String cause) {
        return Arrays.stream(Part.values())
                .filter(part -> part.key().equals(cause))
                .findFirst()
                .map(Part::activity)
                .orElse(cause);
    }
}
