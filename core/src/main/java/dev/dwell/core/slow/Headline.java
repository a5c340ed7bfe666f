package dev.dwell.core.slow;

import dev.dwell.core.Units;
import dev.dwell.core.call.CallPattern;
import dev.dwell.core.call.CallText;
import dev.dwell.core.call.CallTotal;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import java.util.List;

/** Says in a few sentences why a request was slow. */
final class Headline {
    private Headline() {}

    static String of(
            SlowSummary request, Part cause, CallRanking calls, List<SlowDetail.LockOwner> owners, AppFrames app) {
        StringBuilder text = new StringBuilder(request.name())
                .append(request.finished() ? " took " : " is still running after ")
                .append(Units.millis(request.durationMs()))
                .append(", of which ");
        CallSummary call = calls.dominant;
        if (call != null && calls.leads) {
            text.append(timeIn(call, calls.dominantNanos));
        } else {
            text.append(Units.millis(request.breakdown().getOrDefault(cause.key(), 0.0)))
                    .append(cause == Part.UNOBSERVED ? " went " : " was spent ")
                    .append(cause.activity())
                    .append(request.culprit() == null ? "" : " in " + request.culprit())
                    .append('.');
        }
        if (!request.deadlock().isEmpty()) {
            text.append(" It is caught in a deadlock of ")
                    .append(String.join(", ", request.deadlock()))
                    .append('.');
        } else if (cause == Part.LOCK && !owners.isEmpty()) {
            text.append(calls.leads ? " It waited for a lock held by " : " The lock was held by ")
                    .append(owners.get(0).thread());
            owners.get(0).stack().stream()
                    .filter(name -> app.owns(Frame.java(name)))
                    .findFirst()
                    .ifPresent(name -> text.append(", in ").append(name));
            text.append('.');
        }
        if (call != null && !calls.leads) {
            text.append(" It spent ").append(timeIn(call, calls.dominantNanos));
        }
        return text.toString();
    }

    private static String timeIn(CallSummary call, long nanos) {
        String what = call.kind().equals(CallTotal.CONNECTION)
                ? " waiting for the connection pool " + CallText.quoted(call.name())
                : " in " + CallText.times(call.count()) + CallText.quoted(call.name());
        return Units.duration((double) nanos) + what + CallText.from(call.caller()) + "." + meaning(call);
    }

    private static String meaning(CallSummary call) {
        CallPattern pattern = CallPattern.ofKey(call.pattern());
        String noun = CallText.noun(call.kind());
        if (pattern == null) {
            return "";
        }
        return switch (pattern) {
            case REPEATED ->
                " That is an N+1: the same " + noun + " over and over, at "
                        + Units.millis(call.totalMs() / call.count()) + " each.";
            case ROW_LOCK -> " It waited for " + CallText.rowLock(call.rowLockHolder()) + ".";
            case POOL -> " The pool had no connection ready.";
            case SLOW ->
                " That is a slow " + noun
                        + (call.count() == 1 ? "." : ": the longest took " + Units.millis(call.maxMs()) + ".");
        };
    }
}
