package dev.dwell.cli.diagnose;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.core.Units;
import dev.dwell.core.answer.Report;
import dev.dwell.core.counters.Correlation;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Find the frames where an event, such as cache misses, also costs time.",
        footer = {
            "",
            "A frame is confirmed if it has 10%% or more of both, and dismissed if only of the first.",
            "",
            "Examples:",
            "  dwell record 4711 -e cycles,cache-misses -o both.dwell && dwell correlate both.dwell",
            "  dwell correlate misses.jfr cycles.jfr",
            "  dwell correlate both.dwell --types page-faults,cpu"
        })
public final class CorrelateCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            arity = "0..2",
            description = "The event's profile, then the time's; or one file with both.")
    private List<String> files = List.of();

    @Option(
            names = "--types",
            paramLabel = "A,B",
            split = ",",
            hideParamSyntax = true,
            description = "The two types. Default: a perf event, then cycles or cpu.")
    private List<String> types = List.of();

    @Option(names = "--by", paramLabel = "WHAT", description = "As for top. Default: method.")
    private String by = "method";

    @Mixin
    private SourceOptions options;

    @Override
    public Integer call() throws IOException {
        Correlation result = (files.size() == 2
                        ? options.open(files.subList(1, 2), files.subList(0, 1))
                        : options.open(files))
                .with("by", by)
                .with("types", String.join(",", types))
                .get(Report.CORRELATE);
        Terminal terminal = new Terminal();
        terminal.show(result, options.json(), result.notes(), () -> {
            Table table = new Table(">" + result.typeA(), ">" + result.typeB(), "VERDICT", "NAME");
            result.frames()
                    .forEach(row -> table.row(
                            row.confirmed() ? Terminal.Style.BAD : Terminal.Style.PLAIN,
                            Units.percent(row.shareA()),
                            Units.percent(row.shareB()),
                            row.confirmed() ? "confirmed" : row.dismissed() ? "dismissed" : "",
                            row.name()));
            table.print(terminal);
            terminal.more(result.frameCount() - result.frames().size());
        });
        return 0;
    }
}
