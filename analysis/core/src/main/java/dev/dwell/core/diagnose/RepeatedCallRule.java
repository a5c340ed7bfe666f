package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.call.CallPattern;
import dev.dwell.core.call.CallText;
import dev.dwell.core.call.CallTotal;
import java.util.List;

/** An N+1: requests make the same call over and over, and it costs them a noticeable part of their time. */
final class RepeatedCallRule {
    static final String CODE = "repeated-call";

    private static final double MIN_NANOS_PER_REQUEST = 1e6;
    private static final long MIN_NANOS = 10_000_000;
    private static final double MIN_SHARE = 0.05;
    private static final double SEVERE_NANOS_PER_REQUEST = 100e6;

    private RepeatedCallRule() {}

    static List<Finding> check(Evidence evidence) {
        return EndpointCall.worst(evidence, CallPattern.REPEATED, RepeatedCallRule::repeats).stream()
                .map(one -> finding(one, evidence))
                .toList();
    }

    private static boolean repeats(EndpointCall one) {
        double nanosPerRequest = (double) one.nanosWithoutLongest() / one.requests();
        return one.call().canBeBatched()
                && one.timesPerRequest() >= CallTotal.REPEATS
                && one.nanosWithoutLongest() >= MIN_NANOS
                && nanosPerRequest >= Math.max(MIN_NANOS_PER_REQUEST, MIN_SHARE * one.meanRequestNanos());
    }

    private static Finding finding(EndpointCall one, Evidence evidence) {
        CallTotal call = one.call();
        return one.describe(
                evidence,
                new Finding(
                        CODE,
                        Finding.Severity.highIf(one.nanosPerRequest() >= SEVERE_NANOS_PER_REQUEST),
                        "N+1 in " + one.endpoint() + ": " + CallText.quoted(call.name()) + " runs "
                                + Units.count(Math.round(one.timesPerRequest())) + " times a request"
                                + CallText.from(call.caller())
                                + ".",
                        "That takes " + Units.duration(one.nanosPerRequest()) + " a request, in " + one.requestsText()
                                + ".",
                        call.kind().equals(CallTotal.SQL)
                                ? "Read the rows in one statement, with a join, an IN list or the ORM's batch fetching; send writes as a batch."
                                : "Ask for all the items in one call, or keep the answers in a cache."));
    }
}
