package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.call.CallPattern;
import dev.dwell.core.call.CallText;
import dev.dwell.core.call.CallTotal;
import dev.dwell.core.request.RequestStats;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Requests wait long for a single statement or remote call, or for the row lock that a statement needs. */
final class SlowCallRule {
    private static final String CODE = "slow-call";

    /** The usual time from which a call is slow. Another service does more for a call than a database does. */
    private static final double SLOW_STATEMENT_NANOS = 50e6;

    private static final double SLOW_REMOTE_NANOS = 250e6;
    private static final Set<String> REMOTE = Set.of("http", "grpc", "kafka", CallTotal.OTHER_KIND);

    /** From this on, one call is enough. */
    private static final long SEVERE_NANOS = 500_000_000;

    /** One slow request among many fast ones is chance, unless its call took this long. */
    private static final long STALL_NANOS = 2_000_000_000;

    private static final long MIN_ROW_LOCK_NANOS = 100_000_000;
    private static final int MIN_CALLS = 3;
    private static final double MIN_SHARE = 0.2;

    private SlowCallRule() {}

    static List<Finding> check(Evidence evidence) {
        List<Finding> findings = new ArrayList<>();
        Set<List<String>> locked = new HashSet<>();
        for (EndpointCall one : EndpointCall.worst(evidence, CallPattern.ROW_LOCK, SlowCallRule::waitsForRows)) {
            locked.add(one.call().key());
            findings.add(rowLock(one, evidence));
        }
        EndpointCall.worst(
                        evidence,
                        CallPattern.SLOW,
                        one -> !locked.contains(one.call().key()) && isSlow(one, evidence))
                .forEach(one -> findings.add(slow(one, evidence)));
        return findings;
    }

    private static boolean waitsForRows(EndpointCall one) {
        long waited = one.call().rowLockNanos();
        return Math.min(waited, one.call().maxNanos()) >= SEVERE_NANOS
                || (waited >= MIN_ROW_LOCK_NANOS && waited >= MIN_SHARE * one.meanRequestNanos() * one.requests());
    }

    private static boolean isSlow(EndpointCall one, Evidence evidence) {
        CallTotal call = one.call();
        if (call.isConnection() || one.nanosPerRequest() < MIN_SHARE * one.meanRequestNanos()) {
            return false;
        }
        if (one.slowOnly()) {
            return one.requests() >= MIN_CALLS || call.maxNanos() >= STALL_NANOS;
        }
        double slow = REMOTE.contains(call.kind()) ? SLOW_REMOTE_NANOS : SLOW_STATEMENT_NANOS;
        // A call that only the first few requests made filled a cache.
        boolean rare = call.count() < MIN_CALLS
                && call.maxNanos() < STALL_NANOS
                && 2 * one.requests() < RequestStats.operations(evidence.requests(), one.endpoint());
        return (call.totalNanos() / call.count() >= SEVERE_NANOS && !rare)
                || (call.count() >= MIN_CALLS && one.nanosWithoutLongest() >= slow * (call.count() - 1));
    }

    private static Finding rowLock(EndpointCall one, Evidence evidence) {
        CallTotal call = one.call();
        String holder = call.rowLockHolder();
        String waited = "It waited " + Units.duration((double) call.rowLockNanos());
        return one.describe(
                        evidence,
                        new Finding(
                                CODE,
                                Finding.Severity.highIf(call.maxNanos() >= SEVERE_NANOS),
                                (holder == null ? "Likely row lock in " : "Row lock in ") + one.endpoint() + ": "
                                        + CallText.quoted(call.name()) + CallText.from(call.caller()) + ".",
                                call.count() == 1
                                        ? waited + " for " + CallText.rowLock(holder) + "."
                                        : waited + " in all for "
                                                + (holder == null
                                                        ? "what were most likely row locks"
                                                        : "row locks, at least one held by " + holder)
                                                + ". The longest of " + Units.count(call.count()) + " runs took "
                                                + Units.duration((double) call.maxNanos()) + ".",
                                (call.rowLockHolder() == null
                                                ? "Find the transaction that holds the rows in the database's view of its locks, and shorten it"
                                                : "Shorten the transaction of " + call.rowLockHolder())
                                        + ": commit sooner, and do no slow work between its first write and its commit."))
                .with("pattern", CallPattern.ROW_LOCK.key())
                .with("rowLockMs", call.rowLockNanos() / 1e6)
                .with("rowLockHolder", call.rowLockHolder());
    }

    private static Finding slow(EndpointCall one, Evidence evidence) {
        CallTotal call = one.call();
        double meanNanos = (double) call.totalNanos() / call.count();
        return one.describe(
                        evidence,
                        new Finding(
                                CODE,
                                Finding.Severity.highIf(one.nanosPerRequest() >= SEVERE_NANOS),
                                "Slow " + CallText.noun(call.kind()) + " in " + one.endpoint() + ": "
                                        + CallText.quoted(call.name())
                                        + CallText.from(call.caller()) + ".",
                                "It took " + Units.duration(meanNanos) + (call.count() == 1 ? "" : " on average")
                                        + ", in " + one.requestsText() + ".",
                                call.kind().equals(CallTotal.SQL)
                                        ? "Ask the database for its plan (EXPLAIN), and look for a missing index or more rows than are needed."
                                        : "Find out why the other side is slow; or cache its answers, or move the call out of the request."))
                .with("pattern", CallPattern.SLOW.key())
                .with("meanMs", meanNanos / 1e6);
    }
}
