package dev.dwell.cli.diagnose;

import dev.dwell.cli.compare.ServerSides;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.record.Interruption;
import dev.dwell.cli.source.Answers;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.core.BadInputException;
import dev.dwell.core.answer.Report;
import dev.dwell.core.diagnose.MemoryReport;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Show where memory is and what grows, and find the line and the field of a leak.",
        footer = {
            "",
            "On a process it asks for three full collections, and walks the heap if that has grown.",
            "Each pauses the JVM; it says for how long.",
            "",
            "Examples:",
            "  dwell memory 4711 -d 2m",
            "  dwell memory after.dwell --base before.dwell",
            "  dwell memory --server http://127.0.0.1:4141 --service shop --from now-6h"
        })
public final class MemoryCommand implements Callable<Integer> {
    @Parameters(paramLabel = "PID|FILE", description = "A JVM to watch, or: " + SourceOptions.FILES)
    private List<String> arguments = List.of();

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "How long to watch a JVM; 5s at the least. Default: 60s.")
    private @Nullable String duration;

    @Option(
            names = "--no-paths",
            description = "Do not look for what holds the objects, and ask for no collection that pauses.")
    private boolean noPaths;

    @Option(names = "--base", paramLabel = "FILE", description = "An earlier recording, to compare the parts with.")
    private List<String> baseFiles = List.of();

    @Mixin
    private SourceOptions source;

    @Mixin
    private ServerSides base;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Answers answers = base.addTo(source.open(arguments, baseFiles), false);
        LiveProcess process = LiveProcess.of(arguments);
        if (process == null) {
            if (noPaths || duration != null) {
                throw new BadInputException((noPaths ? "--no-paths" : "--duration") + " applies only to a process");
            }
            return show(answers.with("by", "line").get(Report.MEMORY));
        }
        if (!baseFiles.isEmpty()) {
            throw new BadInputException("--base applies only to files; 'dwell record' makes one of a process");
        }
        MemoryWatch watch =
                new MemoryWatch(process, LiveProcess.watchNanos(duration == null ? "60s" : duration), !noPaths);
        return Interruption.guard(interrupted -> show(watch.report(source, interrupted)));
    }

    private int show(MemoryReport report) {
        Terminal terminal = new Terminal();
        terminal.show(report, source.json(), report.notes(), () -> MemoryText.print(report, terminal));
        return 0;
    }
}
