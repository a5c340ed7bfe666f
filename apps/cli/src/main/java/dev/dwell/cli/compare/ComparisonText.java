package dev.dwell.cli.compare;

import dev.dwell.cli.diagnose.FindingText;
import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.Units;
import dev.dwell.core.answer.Comparison;
import dev.dwell.core.call.CallText;
import dev.dwell.core.deploy.Change;
import dev.dwell.core.deploy.EndpointChange;
import dev.dwell.core.deploy.TailChange;
import dev.dwell.core.profile.Signal;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;

/** A comparison of two versions, for a terminal. */
final class ComparisonText {
    private ComparisonText() {}

    static void print(Comparison comparison, Terminal terminal) {
        terminal.line(comparison.summary(), Terminal.Style.BOLD);
        terminal.line(side("Before", comparison.before()));
        terminal.line(side("After ", comparison.after()));
        FindingText.print(comparison.findings(), terminal);
        if (comparison.endpoints().isEmpty()) {
            return;
        }
        terminal.line("");
        Table table =
                new Table("REQUESTS", "MEAN", "~P99", "ERRORS", "CPU/REQUEST", "BYTES/REQUEST", "CALLS", "ENDPOINT");
        for (EndpointChange one : comparison.endpoints()) {
            table.row(
                    Units.count(one.beforeCount()) + " > " + Units.count(one.afterCount()),
                    cell(one.meanMs(), Units::millis),
                    cell(one.p99Ms(), Units::millis),
                    cell(one.errorRate(), Units::percent),
                    cell(one.cpuNanosPerRequest(), Units::duration),
                    cell(one.bytesPerRequest(), Units::size),
                    cell(one.callsPerRequest(), ComparisonText::times),
                    one.name());
        }
        Comparison.Overall all = comparison.overall();
        table.row(
                Terminal.Style.DIM,
                "",
                cell(all.meanMs(), Units::millis),
                "",
                "",
                cell(all.cpuNanosPerRequest(), Units::duration),
                cell(all.bytesPerRequest(), Units::size),
                "",
                "all, both at the later mix");
        table.print(terminal);
        terminal.line("Each cell is before > after. * marks a change beyond noise.", Terminal.Style.DIM);
        comparison.endpoints().forEach(endpoint -> printDetails(endpoint, terminal));
    }

    private static void printDetails(EndpointChange endpoint, Terminal terminal) {
        List<String> lines = new ArrayList<>();
        for (EndpointChange.CallChange call : endpoint.calls()) {
            if (call.perRequest().beyondNoise() || call.msPerRequest().beyondNoise()) {
                lines.add("call " + CallText.quoted(call.name()) + CallText.from(call.caller()) + ": "
                        + cell(call.perRequest(), ComparisonText::times) + " times and "
                        + cell(call.msPerRequest(), Units::millis) + " a request");
            }
        }
        for (EndpointChange.FrameChange frame : endpoint.frames()) {
            lines.add(frame.type() + " in " + frame.name() + ": "
                    + cell(frame.perRequest(), frame.type().equals(Signal.CPU) ? Units::duration : Units::size)
                    + " a request");
        }
        for (TailChange.NewCause cause : endpoint.tail().causes()) {
            lines.add("new in the tail: " + cause.cause() + (cause.culprit() == null ? "" : " in " + cause.culprit())
                    + ", " + Units.millis(cause.medianMs()) + " (" + cause.kept() + " kept, such as "
                    + cause.exampleId() + ")");
        }
        if (!lines.isEmpty()) {
            terminal.heading(endpoint.name());
            lines.forEach(line -> terminal.line("  " + line));
        }
    }

    private static String side(String title, Comparison.Side side) {
        return title + "  " + (side.version() == null ? "" : "version " + side.version() + ", ")
                + Units.count(side.runs(), "JVM") + ", " + Units.count(side.requests(), "request") + ", "
                + side.from().truncatedTo(ChronoUnit.SECONDS) + " to "
                + side.to().truncatedTo(ChronoUnit.SECONDS);
    }

    private static String cell(Change change, DoubleFunction<String> format) {
        return Table.orDash(change.before(), format::apply) + " > " + Table.orDash(change.after(), format::apply)
                + (change.beyondNoise() ? " *" : "");
    }

    private static String times(double count) {
        return Units.fixed(count, count >= 10 || count == Math.rint(count) ? 0 : 2);
    }
}
