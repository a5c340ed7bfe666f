package dev.dwell.cli.compare;

import dev.dwell.cli.output.FlameFile;
import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.report.FlameCommand;
import dev.dwell.cli.source.Answers;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.answer.Report;
import dev.dwell.core.compare.Basis;
import dev.dwell.core.compare.Diff;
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
            "  dwell diff before.jfr after.jfr --ops 105,384 -o diff.html",
            "  dwell diff --server URL --service shop --label version=2 --base-label version=1"
        })
public final class DiffCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..2",
            paramLabel = "BEFORE AFTER",
            hideParamSyntax = true,
            description = "Two files or folders.")
    private List<String> files = List.of();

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

    @Option(names = "--sort", paramLabel = "WEIGHT", description = "Compare self (the default) or total weights.")
    private String sort = "self";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Also draw a differential flame graph, as .html or .svg.")
    private @Nullable String output;

    @Mixin
    private SourceOptions options;

    @Mixin
    private ServerSides base;

    @Override
    public Integer call() throws IOException {
        if (output != null) {
            FlameFile.check(output, files);
        }
        boolean remote = options.readsServer();
        if (!remote && files.size() != 2) {
            throw new BadInputException("give two files or folders, BEFORE and AFTER");
        }
        Answers answers = base.addTo(
                        remote ? options.open(files) : options.open(files.subList(1, 2), files.subList(0, 1)), true)
                .with("by", by)
                .with("sort", sort)
                .with("per", per)
                .with("ops", String.join(",", operations));
        Diff diff = answers.get(Report.DIFF);
        Terminal terminal = new Terminal();
        if (output != null) {
            String title = (remote ? "" : new File(files.get(0)).getName() + " to ") + answers.title();
            FlameFile.write(answers.with("limit", FlameCommand.FILE_NODES).get(Report.DIFF_FLAME), title, output);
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
