package dev.dwell.cli.compare;

import dev.dwell.cli.output.FlameFile;
import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.report.FlameCommand;
import dev.dwell.cli.source.FileSource;
import dev.dwell.cli.source.QueryOptions;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.compare.Basis;
import dev.dwell.core.compare.Diff;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.report.Flame;
import dev.dwell.core.report.FlameView;
import dev.dwell.core.report.Grouping;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Show what changed between two profiles, and what is only noise.",
        footer = {
            "",
            "It compares per operation where the counts are known (a .dwell file knows its requests),",
            "else per second, else by share.",
            "",
            "Examples:",
            "  dwell diff before.dwell after.dwell --type alloc",
            "  dwell diff before.jfr after.jfr --ops 105,384 -o diff.html"
        })
public final class DiffCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "BEFORE", description = "A file or folder.")
    private String before;

    @Parameters(index = "1", paramLabel = "AFTER", description = "Another.")
    private String after;

    @Option(
            names = "--ops",
            paramLabel = "N,M",
            split = ",",
            hideParamSyntax = true,
            description = "The operations done in each.")
    private List<String> operations = List.of();

    @Option(names = "--per", paramLabel = "BASIS", description = "operation, second, run (for fixed work) or share.")
    private @Nullable String per;

    @Option(names = "--by", paramLabel = "WHAT", description = "As for top. Default: method.")
    private String by = "method";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Also draw a differential flame graph, as .html or .svg.")
    private @Nullable String output;

    @Mixin
    private QueryOptions options;

    @Override
    public Integer call() throws IOException {
        Grouping grouping = Grouping.parse(by);
        Basis basis = per == null ? null : Basis.parse(per);
        if (operations.size() == 1) {
            throw new BadInputException("--ops takes two counts, such as 105,384");
        }
        if (output != null) {
            FlameFile.check(output, List.of(before, after));
        }
        FileSource source = FileSource.of(options.query(), grouping);
        List<Profile> both = Operations.apply(
                List.of(source.profile(List.of(before)), source.profile(List.of(after))), operations, "--ops");
        Diff diff = Diff.of(both.get(0), both.get(1), basis, source.query(), grouping);
        Terminal terminal = new Terminal();
        if (output != null) {
            Flame flame = Diff.flame(
                    both.get(0),
                    both.get(1),
                    basis,
                    source.query().withLimit(FlameCommand.FILE_NODES),
                    FlameView.PLAIN);
            FlameFile.write(flame, new File(before).getName() + " to " + new File(after).getName(), output);
            terminal.wrote(output);
        }
        terminal.show(diff, options.json(), diff.notes(), () -> print(diff, terminal));
        return 0;
    }

    private static void print(Diff diff, Terminal terminal) {
        DoubleFunction<String> amount = value -> diff.per().format(value, diff.unit());
        terminal.line(
                diff.per() == Basis.SHARE
                        ? diff.type() + ", as shares of the total"
                        : diff.type() + " " + diff.per().phrase() + ": " + amount.apply(diff.before()) + " to "
                                + amount.apply(diff.after()) + " (" + relative(diff.before(), diff.after()) + ", "
                                + (diff.beyondNoise() ? "beyond" : "within") + " noise)");
        terminal.line("");
        Table table = new Table(">BEFORE", ">AFTER", ">CHANGE", ">%", "VERDICT", "NAME");
        for (Diff.Row row : diff.frames()) {
            table.row(
                    !row.beyondNoise()
                            ? Terminal.Style.DIM
                            : row.change() > 0 ? Terminal.Style.BAD : Terminal.Style.GOOD,
                    amount.apply(row.before()),
                    amount.apply(row.after()),
                    (row.change() > 0 ? "+" : "") + amount.apply(row.change()),
                    relative(row.before(), row.after()),
                    !row.beyondNoise() ? "noise" : row.change() > 0 ? "grew" : "shrank",
                    row.name());
        }
        table.print(terminal);
        terminal.more(diff.frameCount() - diff.frames().size());
    }

    private static String relative(double before, double after) {
        return before == 0 ? (after == 0 ? "none" : "new") : Units.change(after / before - 1);
    }
}
