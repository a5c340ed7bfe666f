package dev.dwell.cli.slow;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.Units;
import dev.dwell.core.call.CallText;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.slow.SlowDetail;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A slow request's call tree for a terminal. A branch gets lines in proportion to its time. */
final class TreeText {
    /** A branch with less of the duration is left out, and one with less than the second gets a single line. */
    private static final double LEAST_SHARE = 0.005;

    private static final double ONE_LINE_SHARE = 0.1;
    /** The lines for optional frames of a branch that has all of the time. */
    private static final int LINES_FOR_ALL = 8;

    private static final int MAX_INDENT = 30;
    private static final int MAX_ROWS = 80;
    private static final int OWNER_FRAMES = 8;

    private final List<SlowDetail.TreeNode> nodes;
    private final double durationMs;
    /** By node, the heaviest first. The last list is of the roots. */
    private final List<List<Integer>> children = new ArrayList<>();

    private final Table table = new Table(">TOTAL", ">SELF", "FRAME");
    private final List<String> frames = new ArrayList<>();
    private int shown;

    /** @param nodes in pre-order */
    TreeText(List<SlowDetail.TreeNode> nodes, double durationMs) {
        this.nodes = nodes;
        this.durationMs = durationMs;
        IntStream.rangeClosed(0, nodes.size()).forEach(node -> children.add(new ArrayList<>()));
        Deque<Integer> callers = new ArrayDeque<>();
        for (int node = 0; node < nodes.size(); node++) {
            while (callers.size() > nodes.get(node).depth()) {
                callers.pop();
            }
            children.get(callers.isEmpty() ? nodes.size() : callers.element()).add(node);
            callers.push(node);
        }
        branches(nodes.size()).forEach(root -> add(root, 0));
    }

    /** The last column. */
    List<String> frames() {
        return frames;
    }

    void print(Terminal terminal) {
        table.print(terminal);
        if (shown < nodes.size()) {
            int hidden = nodes.size() - shown;
            terminal.line(
                    Units.count(hidden, "frame") + (hidden == 1 ? " is" : " are") + " left out; --json has them all.",
                    Terminal.Style.DIM);
        }
    }

    /** Its first frames, and the application's nearest if that lies further up. */
    static void printStack(List<String> leafFirst, Terminal terminal) {
        leafFirst.stream().limit(OWNER_FRAMES).forEach(frame -> terminal.line("  at " + frame));
        leafFirst.stream()
                .filter(frame -> AppFrames.DEFAULT.owns(Frame.java(frame)))
                .findFirst()
                .filter(frame -> leafFirst.indexOf(frame) >= OWNER_FRAMES)
                .ifPresent(frame -> terminal.line("  ... at " + frame));
    }

    private List<Integer> branches(int node) {
        return children.get(node).stream()
                .filter(child -> share(child) >= LEAST_SHARE)
                .toList();
    }

    private double share(int node) {
        return nodes.get(node).totalMs() / durationMs;
    }

    /** The recursion is shallow, since each level has less time than the one above by a branch's least share. */
    private void add(int first, int indent) {
        boolean brief = share(first) < ONE_LINE_SHARE;
        List<Integer> run = new ArrayList<>(List.of(first));
        int last = first;
        while (!branches(last).isEmpty()
                && (brief || (branches(last).size() == 1 && nodes.get(last).selfMs() < LEAST_SHARE * durationMs))) {
            last = branches(last).get(0);
            run.add(last);
        }
        List<Integer> kept = telling(run, brief ? 0 : (int) (share(first) * LINES_FOR_ALL));
        if (brief) {
            shown += kept.size();
            row(
                    nodes.get(first).totalMs(),
                    0,
                    indent,
                    kept.stream()
                            .map(this::name)
                            .map(name -> name.startsWith("[") ? name : CallText.shortCaller(name))
                            .collect(Collectors.joining(" > ")));
            return;
        }
        int depth = indent;
        for (int node : kept) {
            shown++;
            row(nodes.get(node).totalMs(), nodes.get(node).selfMs(), depth++, name(node));
        }
        for (int child : branches(last)) {
            add(child, depth);
        }
    }

    /**
     * Of an unbranched run: its remarks and its end; the application's last frame and the one that it calls; the last
     * frame outside the JDK, which names the wait; and as many more of the application's as there is room for.
     */
    private List<Integer> telling(List<Integer> run, int room) {
        NavigableSet<Integer> kept = new TreeSet<>(List.of(run.size() - 1));
        boolean named = false;
        int left = room + 1;
        for (int at = run.size() - 1; at >= 0; at--) {
            SlowDetail.TreeNode node = nodes.get(run.get(at));
            boolean remark = node.name().startsWith("[");
            boolean library = !remark && !AppFrames.isJdk(node.name()) && !AppFrames.isGenerated(node.name());
            boolean recurs =
                    at + 1 < run.size() && nodes.get(run.get(at + 1)).name().equals(node.name());
            if (node.app() && left > 0 && !recurs) {
                kept.add(left-- > room ? Math.min(at + 1, run.size() - 1) : at);
                kept.add(at);
            } else if (remark || (library && !named)) {
                kept.add(at);
            }
            named |= library;
        }
        return kept.stream().map(run::get).toList();
    }

    private String name(int index) {
        SlowDetail.TreeNode node = nodes.get(index);
        return node.name()
                + (node.line() > 0 ? ":" + node.line() : "")
                + (node.name().startsWith("[") && !node.thread().isEmpty() ? " " + node.thread() : "");
    }

    private void row(double totalMs, double selfMs, int indent, String text) {
        if (frames.size() < MAX_ROWS) {
            frames.add(" ".repeat(Math.min(MAX_INDENT, indent)) + text);
            table.row(Units.millis(totalMs), selfMs == 0 ? "" : Units.millis(selfMs), frames.get(frames.size() - 1));
        }
    }
}
