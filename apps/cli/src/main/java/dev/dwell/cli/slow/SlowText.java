package dev.dwell.cli.slow;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.Units;
import dev.dwell.core.call.CallPattern;
import dev.dwell.core.call.CallText;
import dev.dwell.core.slow.CallSummary;
import dev.dwell.core.slow.QueueWait;
import dev.dwell.core.slow.SlowDetail;
import dev.dwell.core.slow.SlowList;
import dev.dwell.core.slow.SlowSummary;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Slow requests for a terminal. */
final class SlowText {
    /** Parts with less of the duration would show as 0.0%. */
    private static final double LEAST_SHARE = 0.0005;

    private static final int BAR = 30;
    private static final int MAX_CALL_ROWS = 15;
    private static final int MAX_QUEUES = 5;

    private SlowText() {}

    static void print(SlowList list, int rows, Terminal terminal) {
        terminal.line(list.summary());
        if (list.count() == 0) {
            return;
        }
        terminal.line("");
        Table groups = new Table(
                ">COUNT",
                ">MEDIAN",
                ">MAX",
                "CAUSE",
                "ENDPOINT",
                "CULPRIT",
                list.groups().stream().anyMatch(group -> group.dominantCall() != null) ? "CALL" : "");
        for (SlowList.Group group : list.groups().stream().limit(rows).toList()) {
            CallSummary call = group.dominantCall();
            groups.row(
                    group.tail() ? Terminal.Style.DIM : Terminal.Style.PLAIN,
                    (group.tail() ? "tail " : "") + Units.count(group.count()),
                    Units.millis(group.medianMs()),
                    Units.millis(group.maxMs()),
                    group.cause(),
                    group.name(),
                    orDash(group.culprit()),
                    call == null ? "" : brief(call));
        }
        groups.print(terminal);
        terminal.more(list.groups().size() - rows);
        terminal.line("");
        Table requests = new Table("START", ">DURATION", "STATUS", "CAUSE", "ENDPOINT", "ID", "TRACE");
        for (SlowSummary one : list.requests().stream()
                .sorted(Comparator.comparing(SlowSummary::tail))
                .limit(rows)
                .toList()) {
            CallSummary call = one.dominantCall();
            String pattern = call == null ? "" : label(call);
            requests.row(
                    one.tail() ? Terminal.Style.DIM : Terminal.Style.PLAIN,
                    one.start().truncatedTo(ChronoUnit.SECONDS).toString(),
                    (one.tail() ? "tail " : one.finished() ? "" : "unfinished ") + Units.millis(one.durationMs()),
                    status(one),
                    !one.deadlock().isEmpty() ? "deadlock" : one.cause() + (pattern.isEmpty() ? "" : ", " + pattern),
                    one.name(),
                    one.id(),
                    orDash(one.traceId()));
        }
        requests.print(terminal);
        terminal.more(list.count() - Math.min(rows, list.requests().size()));
        terminal.line("Explain one with --id ID.", Terminal.Style.DIM);
    }

    /** Such as "N+1: 376 × select … from visits where pet_id=?". */
    private static String brief(CallSummary call) {
        String label = label(call);
        return (label.isEmpty() ? "" : label + ": ") + CallText.times(call.count()) + call.shortName();
    }

    private static String label(CallSummary call) {
        CallPattern pattern = CallPattern.ofKey(call.pattern());
        return pattern == null ? "" : pattern.label(call.kind());
    }

    private static String status(SlowSummary request) {
        return !request.failed()
                ? orDash(request.status())
                : request.status() == null ? "failed" : request.status() + " failed";
    }

    static void print(SlowDetail detail, Terminal terminal) {
        SlowSummary request = detail.request();
        terminal.line(detail.summary(), Terminal.Style.BOLD);
        terminal.line("id " + request.id() + ", started " + request.start().truncatedTo(ChronoUnit.MILLIS)
                + (request.status() == null && !request.failed() ? "" : ", status " + status(request))
                + (request.traceId() == null ? "" : ", trace " + request.traceId()));
        if (request.tail()) {
            terminal.line("A tail sample: not a slow request, but past " + Units.millis(request.thresholdMs())
                    + ", where its endpoint's outliers begin.");
        }
        terminal.line("");
        Table parts = new Table("PART", ">TIME", ">%", "");
        request.breakdown().forEach((part, millis) -> {
            double share = millis / request.durationMs();
            if (share >= LEAST_SHARE) {
                parts.row(part, Units.millis(millis), Units.percent(share), "#".repeat((int) Math.round(share * BAR)));
            }
        });
        parts.print(terminal);
        printQueues(request, terminal);
        printCalls(request.calls(), terminal);
        for (SlowDetail.LockOwner owner : detail.lockOwners().stream().limit(3).toList()) {
            terminal.heading("Waited " + Units.millis(owner.waitedMs()) + " for a " + owner.lockClass() + " held by "
                    + owner.thread());
            TreeText.printStack(owner.lines(), terminal);
        }
        terminal.line("");
        new TreeText(detail.tree(), request.durationMs()).print(terminal);
    }

    private static void printQueues(SlowSummary request, Terminal terminal) {
        for (QueueWait queue : request.queues().stream().limit(MAX_QUEUES).toList()) {
            if (queue.waitedMs() >= LEAST_SHARE * request.durationMs()) {
                terminal.heading("Queued " + Units.millis(queue.waitedMs()) + " for "
                        + Objects.requireNonNullElse(queue.pool(), "a thread")
                        + (queue.task() == null ? "" : ", to run " + queue.task()));
                queue.busyWith()
                        .forEach(work -> terminal.line(
                                "  behind work " + work.inWords() + " (" + Units.percent(work.share()) + ")"));
            }
        }
    }

    private static void printCalls(List<CallSummary> calls, Terminal terminal) {
        if (calls.isEmpty()) {
            return;
        }
        terminal.line("");
        Table table = new Table(">COUNT", ">TIME", ">LONGEST", ">ERRORS", "KIND", "CALLER", "CALL");
        calls.stream()
                .limit(MAX_CALL_ROWS)
                .forEach(call -> table.row(
                        Units.count(call.count()),
                        Units.millis(call.totalMs()),
                        Units.millis(call.maxMs()),
                        Units.count(call.errors()),
                        call.kind(),
                        Table.orDash(call.caller(), CallText::shortCaller),
                        call.shortName()));
        table.print(terminal);
        if (calls.size() > MAX_CALL_ROWS) {
            terminal.line(
                    "... and " + (calls.size() - MAX_CALL_ROWS) + " more; --json has them all.", Terminal.Style.DIM);
        }
    }

    private static String orDash(@Nullable String text) {
        return text == null ? "-" : text;
    }
}
