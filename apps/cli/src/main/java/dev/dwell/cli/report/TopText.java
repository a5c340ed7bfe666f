package dev.dwell.cli.report;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.Units;
import dev.dwell.core.report.Calls;
import dev.dwell.core.report.Top;
import java.util.List;

/** The tables of {@code top}. */
public final class TopText {
    private TopText() {}

    public static void print(Top top, Terminal terminal) {
        Double coverage = top.trust().coverage();

        terminal.line(headline(
                        top.type(),
                        top.total(),
                        top.unit(),
                        top.samples(),
                        top.trust().sourceOf(top.event()))
                + (coverage == null ? "" : ", covering " + Units.percent(coverage) + " of the process's CPU"));
        if (top.frames().isEmpty()) {
            return;
        }
        terminal.line("");
        Table table = new Table(">SELF", ">%", ">TOTAL", ">%", "NAME");
        for (Top.Row row : top.frames()) {
            table.row(
                    amount(row.self(), top.unit()),
                    share(row.self(), top.total()),
                    amount(row.total(), top.unit()),
                    share(row.total(), top.total()),
                    row.name());
        }
        table.print(terminal);
        terminal.more(top.frameCount() - top.frames().size());
    }

    static void print(Calls calls, Terminal terminal) {
        terminal.line(calls.type() + ": " + amount(calls.weight(), calls.unit()) + " ("
                + share(calls.weight(), calls.total()) + ") is in or under these frames, "
                + amount(calls.self(), calls.unit()) + " of it in themselves:");
        calls.matched().stream().limit(Top.DEFAULT_LIMIT).forEach(name -> terminal.line("  " + name));
        terminal.more(calls.matched().size() - Top.DEFAULT_LIMIT);
        printEdges("CALLER", calls.callers(), calls, terminal);
        printEdges("CALLEE", calls.callees(), calls, terminal);
    }

    private static void printEdges(String heading, List<Calls.Edge> edges, Calls calls, Terminal terminal) {
        if (!edges.isEmpty()) {
            terminal.line("");
            Table table = new Table(">WEIGHT", ">%", heading);
            edges.forEach(edge ->
                    table.row(amount(edge.weight(), calls.unit()), share(edge.weight(), calls.weight()), edge.name()));
            table.print(terminal);
        }
    }

    static String headline(String type, Number total, String unit, long samples, String event) {
        boolean plain = List.of(Units.NANOSECONDS, Units.BYTES, Units.COUNT).contains(unit);
        return type + ": " + amount(total, unit) + (plain ? "" : " " + unit) + " in " + Units.count(samples)
                + (samples == 1 ? " sample" : " samples") + (event.isEmpty() ? "" : " of " + event);
    }

    static String amount(Number weight, String unit) {
        return Units.format(weight.doubleValue(), unit);
    }

    static String share(Number part, Number whole) {
        return Units.percent(whole.doubleValue() == 0 ? 0 : part.doubleValue() / whole.doubleValue());
    }
}
