package dev.dwell.cli.slow;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.slow.SlowDetail;
import dev.dwell.core.slow.SlowList;
import dev.dwell.core.slow.SlowSummary;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Slow requests for a terminal. */
final class SlowText {
    private static final int BAR = 30;
    private static final int OWNER_FRAMES = 8;
    private static final int MAX_INDENT = 30;
    private static final int MAX_TREE_ROWS = 80;

    private SlowText() {}

    static void print(SlowList list, int rows, Terminal terminal) {
        if (list.count() == 0) {
            terminal.line("No slow requests.");
            return;
        }
        Table groups = new Table(">COUNT", ">MEDIAN", ">MAX", "CAUSE", "ENDPOINT", "CULPRIT");
        list.groups()
                .forEach(group -> groups.row(
                        Units.count(group.count()),
                        ms(group.medianMs()),
                        ms(group.maxMs()),
                        group.cause(),
                        group.name(),
                        orDash(group.culprit())));
        groups.print(terminal);
        terminal.line("");
        Table requests = new Table("START", ">DURATION", "CAUSE", "ENDPOINT", "ID", "TRACE");
        for (SlowSummary one :
                list.requests().subList(0, Math.min(rows, list.requests().size()))) {
            String cause = one.deadlock().isEmpty() ? one.cause() : "deadlock";
            requests.row(
                    one.start().truncatedTo(ChronoUnit.SECONDS).toString(),
                    (one.finished() ? "" : "running ") + ms(one.durationMs()),
                    cause,
                    one.name(),
                    one.id(),
                    orDash(one.traceId()));
        }
        requests.print(terminal);
        terminal.more(list.count() - Math.min(rows, list.requests().size()));
        terminal.line("Explain one with --id ID.", Terminal.Style.DIM);
    }

    static void print(SlowDetail detail, Terminal terminal) {
        SlowSummary request = detail.request();
        terminal.line(detail.summary(), Terminal.Style.BOLD);
        terminal.line(
                "id " + request.id() + ", started " + request.start().truncatedTo(java.time.temporal.ChronoUnit.MILLIS)
                        + (request.traceId() == null ? "" : ", trace " + request.traceId()));
        terminal.line("");
        Table parts = new Table("PART", ">TIME", ">%", "");
        request.breakdown().forEach((part, millis) -> {
            double share = millis / request.durationMs();
            if (millis > 0) {
                parts.row(part, ms(millis), Units.percent(share), "#".repeat((int) Math.round(share * BAR)));
            }
        });
        parts.print(terminal);
        for (SlowDetail.LockOwner owner : detail.lockOwners().stream().limit(3).toList()) {
            terminal.heading(
                    "Waited " + ms(owner.waitedMs()) + " for a " + owner.lockClass() + " held by " + owner.thread());
            owner.stack().stream().limit(OWNER_FRAMES).forEach(frame -> terminal.line("  at " + frame));
        }
        terminal.line("");
        printTree(detail.tree(), terminal);
    }

    /** A frame that only passes its time on to one callee is left out, unless it is the application's and not recursing. */
    private static void printTree(List<SlowDetail.TreeNode> tree, Terminal terminal) {
        Table table = new Table(">TOTAL", ">SELF", "FRAME");
        Deque<Integer> shownDepths = new ArrayDeque<>();
        int rows = 0;
        for (int at = 0; at < tree.size(); at++) {
            SlowDetail.TreeNode node = tree.get(at);
            while (!shownDepths.isEmpty() && shownDepths.peek() >= node.depth()) {
                shownDepths.pop();
            }
            boolean remark = node.name().startsWith("[");
            boolean passesOn = at + 1 < tree.size()
                    && tree.get(at + 1).depth() > node.depth()
                    && tree.get(at + 1).totalMs() == node.totalMs();
            boolean informs = remark
                    || !passesOn
                    || (AppFrames.DEFAULT.owns(Frame.java(node.name()))
                            && !tree.get(at + 1).name().equals(node.name()));
            if (informs && rows++ < MAX_TREE_ROWS) {
                String name = node.name()
                        + (node.line() > 0 ? ":" + node.line() : "")
                        + (remark && !node.thread().isEmpty() ? " " + node.thread() : "");
                table.row(
                        ms(node.totalMs()),
                        node.selfMs() == 0 ? "" : ms(node.selfMs()),
                        " ".repeat(Math.min(MAX_INDENT, shownDepths.size())) + name);
                shownDepths.push(node.depth());
            }
        }
        table.print(terminal);
        if (Math.min(rows, MAX_TREE_ROWS) < tree.size()) {
            terminal.line(
                    (tree.size() - Math.min(rows, MAX_TREE_ROWS)) + " frames are left out; --json has them all.",
                    Terminal.Style.DIM);
        }
    }

    private static String ms(double millis) {
        return Units.duration(millis * 1e6);
    }

    private static String orDash(@Nullable String text) {
        return text == null ? "-" : text;
    }
}
