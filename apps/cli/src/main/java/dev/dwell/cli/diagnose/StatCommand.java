package dev.dwell.cli.diagnose;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.Input;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.counters.CounterRun;
import dev.dwell.core.diagnose.CounterReport;
import dev.dwell.formats.TextFile;
import dev.dwell.formats.perfstat.PerfStatReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Tell computing from stalling, with perf stat's counters.",
        footer = {"", "Examples:", "  dwell stat 4711 -d 10s", "  dwell stat perf-stat.txt --cpus 15"})
public final class StatCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "PID|FILE",
            arity = "1..*",
            description = "A process, or perf stat's plain, CSV or JSON output in any locale; - for stdin.")
    private List<String> arguments;

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "How long to count a process. Default: 5s.")
    private String duration = "5s";

    @Option(
            names = "--cpus",
            paramLabel = "N",
            description = "The CPUs that it may use. Default for a process: its quota or its CPU set.")
    private @Nullable Double cpus;

    @Option(names = "--json", description = "Print JSON, for programs.")
    private boolean json;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (cpus != null && !(cpus > 0 && cpus < 1e6)) {
            throw new BadInputException("--cpus must be a number above 0");
        }
        LiveProcess process = LiveProcess.of(arguments);
        List<Note> notes = new ArrayList<>();
        List<CounterRun> runs = process != null
                ? List.of(PerfStat.count(process, LiveProcess.watchNanos(duration)))
                : arguments.stream()
                        .flatMap(name -> new Input(name)
                                        .read(bytes -> PerfStatReader.read(
                                                TextFile.lines(bytes, PerfStatReader.EXPECTED), notes))
                                        .stream())
                        .toList();
        CounterReport report = CounterReport.of(runs.stream()
                        .map(run -> cpus == null ? run : run.limitedTo(cpus))
                        .toList())
                .withNotes(notes);
        Terminal terminal = new Terminal();
        terminal.show(report, json, report.notes(), () -> {
            for (int number = 1; number <= runs.size(); number++) {
                print(report.runs().get(number - 1), number, terminal);
            }
            FindingText.print(report.findings(), terminal);
        });
        return 0;
    }

    private static void print(CounterRun run, int number, Terminal terminal) {
        if (number > 1) {
            terminal.line("");
        }
        Table table = new Table("Run " + number, run.title());
        DoubleFunction<String> rate = share -> Units.fixed(share * 100, 2) + "%";
        table.row("elapsed", figure(run.elapsedSeconds(), seconds -> Units.duration(seconds * 1e9)));
        table.row(
                "CPUs used",
                figure(
                        run.cpusUtilized(),
                        used -> Units.fixed(used, 2)
                                + (run.utilization() == null
                                        ? ""
                                        : " (" + Units.fixed(run.utilization() * 100, 0) + "% of the limit)")));
        table.row("instructions a cycle", figure(run.ipc(), ipc -> Units.fixed(ipc, 2)));
        table.row("branches missed", figure(run.branchMissRate(), rate));
        table.row("cache references missed", figure(run.cacheMissRate(), rate));
        table.row(
                "context switches",
                figure(run.contextSwitchesPerSecond(), switches -> Units.count(Math.round(switches)) + " a second"));
        table.print(terminal);
    }

    private static String figure(@Nullable Double value, DoubleFunction<String> format) {
        return value == null ? "not counted" : format.apply(value);
    }
}
