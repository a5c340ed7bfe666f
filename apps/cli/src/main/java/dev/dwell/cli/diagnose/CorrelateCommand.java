package dev.dwell.cli.diagnose;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.FileSource;
import dev.dwell.cli.source.Input;
import dev.dwell.cli.source.QueryOptions;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.counters.Correlation;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.report.Grouping;
import dev.dwell.formats.ReadOptions;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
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
    private static final List<String> SUSPECTS = List.of(
            "cache-misses",
            "LLC-load-misses",
            "L1-dcache-load-misses",
            "dTLB-load-misses",
            "branch-misses",
            "page-faults",
            "context-switches");
    private static final List<String> TIMES = List.of("cycles", Signal.CPU);

    @Parameters(
            paramLabel = "FILE",
            arity = "1..2",
            description = "The event's profile, then the time's; or one file with both.")
    private List<String> files;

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
    private QueryOptions options;

    @Override
    public Integer call() throws IOException {
        if (!types.isEmpty() && types.size() != 2) {
            throw new BadInputException("--types takes two, such as cache-misses,cycles");
        }
        Grouping grouping = Grouping.parse(by);
        FileSource source = new FileSource(
                options.query(),
                ReadOptions.SUMS.withDetail(
                        true, grouping == Grouping.LINE ? ReadOptions.Lines.LEAF : ReadOptions.Lines.NONE),
                true);
        Recording first = source.recording(files.subList(0, 1));
        Recording second = files.size() == 1 ? first : source.recording(files.subList(1, 2));
        if (files.size() == 1
                && types.isEmpty()
                && (Collections.disjoint(first.types(), SUSPECTS) || Collections.disjoint(first.types(), TIMES))) {
            throw new BadInputException(
                    files.get(0) + " has " + String.join(", ", first.types())
                            + ", not an event and time: record with -e cycles,cache-misses, or without hardware counters -e cpu,page-faults; or choose with --types");
        }
        Correlation result = Correlation.of(
                select(first, 0, SUSPECTS, source.query()),
                select(second, 1, TIMES, source.query()),
                source.query(),
                grouping);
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

    private Profile select(Recording recording, int side, List<String> preferred, Query query) {
        Optional<String> usual = query.type() != null || query.event() != null
                ? Optional.empty()
                : preferred.stream().filter(recording.types()::contains).findFirst();
        try {
            return recording.select(
                    types.isEmpty() ? usual.map(query::withType).orElse(query) : query.withType(types.get(side)));
        } catch (BadInputException e) {
            throw new Input(files.get(Math.min(side, files.size() - 1))).refusal(e);
        }
    }
}
