package dev.dwell.cli.diagnose;

import dev.dwell.cli.output.Progress;
import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.Answers;
import dev.dwell.cli.source.Input;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.answer.Report;
import dev.dwell.core.diagnose.UseReport;
import dev.dwell.core.query.TimeRange;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.resources.Resource;
import dev.dwell.core.resources.Usage;
import dev.dwell.formats.Format;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import dev.dwell.formats.TextFile;
import dev.dwell.formats.Unpacked;
import dev.dwell.formats.jfr.JfrHints;
import dev.dwell.formats.sar.SarReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Check each resource's utilization, saturation and errors, and name the bottleneck.",
        footer = {
            "",
            "Examples:",
            "  dwell use 4711 -d 10s",
            "  dwell use app.dwell --from +1m",
            "  sar -A | dwell use -",
            "  dwell use --server http://127.0.0.1:4141 --service shop --from now-15m"
        })
public final class UseCommand implements Callable<Integer> {
    private static final int POOLS = 8;

    @Parameters(paramLabel = "PID|FILE", description = "Any process; .dwell files; or the output of sar.")
    private List<String> arguments = List.of();

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "How long to watch a process. Default: 5s.")
    private String duration = "5s";

    @Mixin
    private SourceOptions source;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Answers answers = source.open(arguments);
        LiveProcess process = LiveProcess.of(arguments);
        UseReport report =
                answers.server() != null ? answers.get(Report.RESOURCES) : process != null ? watch(process) : read();
        Terminal terminal = new Terminal();
        terminal.show(
                report,
                source.json(),
                report.notes(),
                () -> print(report, source.query().limitOr(POOLS), terminal));
        return 0;
    }

    private UseReport watch(LiveProcess process) throws IOException, InterruptedException {
        long nanos = LiveProcess.watchNanos(duration);
        ResourceWatch watch = new ResourceWatch(process);
        try (Progress progress = new Progress("Watching")) {
            return UseReport.of(List.of(watch.watch(nanos, progress, () -> false)), watch.notes());
        }
    }

    private UseReport read() throws IOException {
        ReadOptions options = ReadOptions.SUMS.withWanted(signal -> false).selecting(source.query());
        Map<String, List<Usage>> byInstance = new LinkedHashMap<>();
        Set<Note> notes = new LinkedHashSet<>();
        for (String argument : arguments) {
            for (Input file : new Input(argument).files()) {
                file.read(packed -> {
                    try (Unpacked input = Unpacked.of(packed, options.maxBytes())) {
                        if (Format.of(input.bytes()) == Format.DWELL) {
                            Recording recording = Recordings.read(input, options, JfrHints.FILE);
                            notes.addAll(recording.period().notes());
                            return byInstance
                                    .computeIfAbsent(
                                            recording.facts().getOrDefault("instance", ""), added -> new ArrayList<>())
                                    .addAll(recording.usage());
                        }
                    }
                    SarReader.Result sar =
                            SarReader.read(TextFile.lines(packed, SarReader.EXPECTED + " or a .dwell file"));
                    TimeRange range = options.range(
                            sar.usage().get(0).endNanos() - sar.usage().get(0).durationNanos());
                    notes.addAll(sar.notes());
                    return byInstance
                            .computeIfAbsent("", added -> new ArrayList<>())
                            .addAll(sar.usage().stream().filter(range::holds).toList());
                });
            }
        }
        return UseReport.of(List.copyOf(byInstance.values()), List.copyOf(notes));
    }

    private static void print(UseReport report, int pools, Terminal terminal) {
        terminal.line(report.summary(), report.bottleneck() == null ? Terminal.Style.GOOD : Terminal.Style.BAD);
        terminal.line("");
        Table table = new Table("RESOURCE", ">USED", "", "");
        for (Resource row : report.resources()) {
            Terminal.Style style = row.limiting() ? Terminal.Style.BAD : Terminal.Style.PLAIN;
            table.row(
                    style,
                    row.name(),
                    row.utilization() == null ? "-" : Units.percent(row.utilization()),
                    "utilization",
                    row.details().utilization());
            table.row(style, "", "", "saturation", row.details().saturation());
            table.row(style, "", "", "errors", row.details().errors());
        }
        table.print(terminal);
        if (!report.pools().isEmpty()) {
            terminal.line("");
            Table byPool =
                    new Table(">THREADS", ">BUSY", ">QUEUED", ">WAIT", ">REJECTED", ">CPUS", ">RUN QUEUE", "POOL");
            report.pools().stream()
                    .limit(pools)
                    .forEach(pool -> byPool.row(
                            pool.starved() ? Terminal.Style.BAD : Terminal.Style.PLAIN,
                            figure(pool.threads(), 0),
                            figure(pool.busy(), 1),
                            figure(pool.queued(), 1),
                            pool.waitMs() == null ? "-" : Units.millis(pool.waitMs()),
                            figure(pool.rejections(), 0),
                            figure(pool.cpus(), 2),
                            figure(pool.runQueue(), 2),
                            pool.name()));
            byPool.print(terminal);
            terminal.more(report.pools().size() - pools);
        }
        FindingText.print(report.findings(), terminal);
    }

    private static String figure(@Nullable Double value, int decimals) {
        return value == null ? "-" : Units.fixed(value, decimals);
    }
}
