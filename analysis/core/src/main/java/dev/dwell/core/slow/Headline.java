package dev.dwell.core.slow;

import dev.dwell.core.Units;
import dev.dwell.core.call.CallPattern;
import dev.dwell.core.call.CallText;
import dev.dwell.core.call.CallTotal;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says in a few sentences why a request was slow. */
final class Headline {
    /** A place that holds less of the cause's time than this gets its own figure. */
    private static final double NEARLY_ALL = 0.9;

    /** The largest part, with its time under the request's own culprit and on no thread. */
    record Cause(Part part, @Nullable String culprit, double culpritMs, double offThreadMs) {}

    private Headline() {}

    static String of(
            SlowSummary request, Cause cause, CallRanking calls, List<SlowDetail.LockOwner> owners, AppFrames app) {
        StringBuilder text = new StringBuilder(request.name())
                .append(request.finished() ? " took " : " had not ended when last seen, after ")
                .append(Units.millis(request.durationMs()))
                .append(", of which ");
        CallSummary call = calls.dominant;
        if (call != null && calls.leads) {
            text.append(timeIn(call, calls.dominantNanos));
        } else {
            double millis = request.breakdown().getOrDefault(cause.part.key(), 0.0);
            text.append(Units.millis(millis))
                    .append(cause.part == Part.UNOBSERVED ? " went " : " was spent ")
                    .append(
                            cause.part == Part.QUEUED
                                    ? inQueues(request, cause, millis)
                                    : cause.part.activity() + where(cause, millis) + ".");
        }
        if (!request.deadlock().isEmpty()) {
            text.append(" It is caught in a deadlock of ")
                    .append(String.join(", ", request.deadlock()))
                    .append('.');
        } else if (cause.part == Part.LOCK && !owners.isEmpty()) {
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

    private static String where(Cause cause, double millis) {
        String inCulprit = cause.culprit == null ? "" : portion(cause.culpritMs, millis) + " in " + cause.culprit;
        if (cause.offThreadMs <= millis / 2) {
            return inCulprit;
        }
        return portion(cause.offThreadMs, millis) + " on no thread"
                + (cause.culprit == null || cause.offThreadMs >= NEARLY_ALL * millis
                        ? ""
                        : " and " + Units.millis(cause.culpritMs) + " in " + cause.culprit);
    }

    private static String portion(double partMs, double wholeMs) {
        return partMs >= NEARLY_ALL * wholeMs ? "" : ", " + Units.millis(partMs) + " of it";
    }

    private static String inQueues(SlowSummary request, Cause cause, double millis) {
        QueueWait queue = request.queues().get(0);
        boolean whole = Units.millis(queue.waitedMs()).equals(Units.millis(millis));
        StringBuilder text = new StringBuilder(
                        whole ? "queued" : "in queues, " + Units.millis(queue.waitedMs()) + " of it")
                .append(queue.pool() == null ? " for a thread" : " for " + queue.pool());
        if (request.name().equals(queue.task())) {
            text.append(", before its handler started");
        } else if (queue.task() != null) {
            text.append(", to run ").append(queue.task());
        }
        if (cause.culprit != null && cause.culpritMs >= NEARLY_ALL * millis) {
            text.append(", handed over in ").append(cause.culprit);
        }
        if (!queue.busyWith().isEmpty()) {
            QueueWait.Work work = queue.busyWith().get(0);
            text.append(". It waited behind work ")
                    .append(work.inWords())
                    .append(work.share() < NEARLY_ALL ? ", among other work" : "");
        }
        return text.append('.').toString();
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
