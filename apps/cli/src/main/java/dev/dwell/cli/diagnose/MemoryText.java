package dev.dwell.cli.diagnose;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.core.Units;
import dev.dwell.core.diagnose.MemoryReport;
import dev.dwell.core.resources.UseSeries;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** A report on memory for a terminal. */
final class MemoryText {
    private static final int MOMENTS = 6;

    /** Slower than this, a part is taken to be flat. */
    private static final double FLAT_BYTES_PER_SECOND = 100;

    private MemoryText() {}

    static void print(MemoryReport report, Terminal terminal) {
        int count = report.findings().size();
        boolean unread = report.rssBytes() == null && report.collections().isEmpty();
        String none = unread ? "Nothing was checked." : "No leak was found.";
        terminal.line(count == 0 ? none : Units.count(count, "finding"));
        FindingText.print(report.findings(), terminal);
        if (report.rssBytes() != null) {
            terminal.heading("RSS is " + size(report.rssBytes())
                    + (report.limitBytes() == null
                            ? ""
                            : ", of " + size(report.limitBytes()) + " that the process may use"));
            printParts(report.parts(), terminal);
        }
        printHeap(report.heap(), terminal);
        printMoments(report.charts(), terminal);
        if (!report.collections().isEmpty()) {
            terminal.line("");
            Table table = new Table(">COLLECTIONS", ">PAUSES", "CAUSE");
            report.collections()
                    .forEach(cause ->
                            table.row(Units.count(cause.count()), Units.millis(cause.pauseMs()), cause.cause()));
            table.print(terminal);
        }
        if (!report.sites().isEmpty()) {
            terminal.heading("Still held, of what was sampled");
            Table table = new Table(">ABOUT", ">SAMPLES", "TYPE", "ALLOCATED IN");
            for (MemoryReport.Site site : report.sites()) {
                String what = site.path() != null ? site.path() : site.objectClass();
                table.row(
                        size(site.bytes()),
                        Units.count(site.samples()),
                        site.type(),
                        site.line() + (what.isEmpty() ? "" : " (" + what + ")"));
            }
            table.print(terminal);
        }
    }

    private static void printParts(List<MemoryReport.Part> parts, Terminal terminal) {
        boolean compared = parts.get(0).beforeBytes() != null;
        Table table = compared
                ? new Table(">RESIDENT", ">GROWTH", ">BEFORE", "PART")
                : new Table(">RESIDENT", ">GROWTH", "PART");
        for (MemoryReport.Part part : parts) {
            List<String> cells =
                    new ArrayList<>(List.of(size(part.bytes()), growth(part.growthBytesPerSecond()), part.name()));
            if (compared) {
                cells.add(2, size(part.beforeBytes()));
            }
            table.row(cells.toArray(String[]::new));
        }
        table.print(terminal);
    }

    private static void printHeap(MemoryReport.Heap heap, Terminal terminal) {
        Long left = heap.liveBytes() != null ? heap.liveBytes() : heap.collectedBytes();
        if (left != null) {
            terminal.heading("The heap holds " + size(left)
                    + (heap.maxBytes() == null ? "" : " of " + size(heap.maxBytes())) + " after the last collection"
                    + (heap.liveBytes() == null ? "" : " of its old generation"));
        }
    }

    private static void printMoments(UseSeries charts, Terminal terminal) {
        int steps = charts.series().getOrDefault("rss", List.of()).size();
        if (steps < 2) {
            return;
        }
        Table table = new Table(">AFTER", ">RSS", ">HEAP AFTER GC", ">ALLOCATION", ">GC PAUSES");
        int rows = Math.min(MOMENTS, steps);
        for (int row = 0; row < rows; row++) {
            int step = row * (steps - 1) / (rows - 1);
            table.row(
                    Units.millis((double) (step + 1) * charts.stepMs()),
                    cell(charts, "rss", step, Units::size),
                    cell(charts, "heapCollected", step, Units::size),
                    cell(charts, "allocation", step, bytes -> Units.size(bytes) + "/s"),
                    cell(charts, "gcPause", step, Units::percent));
        }
        table.print(terminal);
    }

    private static String cell(UseSeries charts, String series, int step, DoubleFunction<String> format) {
        Double value = charts.series().getOrDefault(series, List.of()).get(step);
        return value == null ? "-" : format.apply(value);
    }

    private static String growth(@Nullable Double bytesPerSecond) {
        return bytesPerSecond == null
                ? "-"
                : Math.abs(bytesPerSecond) < FLAT_BYTES_PER_SECOND
                        ? "0"
                        : (bytesPerSecond > 0 ? "+" : "-") + Units.size(Math.abs(bytesPerSecond)) + "/s";
    }

    private static String size(@Nullable Long bytes) {
        return bytes == null ? "-" : Units.size(bytes.doubleValue());
    }
}
