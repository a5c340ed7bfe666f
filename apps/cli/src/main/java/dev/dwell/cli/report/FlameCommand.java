package dev.dwell.cli.report;

import dev.dwell.cli.output.FlameFile;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.Answers;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.cli.source.StackedSourceOptions;
import dev.dwell.core.answer.Report;
import dev.dwell.core.report.Flame;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Draw a flame graph: one HTML file that works offline, or SVG.",
        footer = {
            "",
            "Examples:",
            "  dwell flame app.jfr -o cpu.html",
            "  dwell flame app.dwell --stacked -o stacked.html",
            "  dwell flame app.dwell --type alloc --inverted -o alloc.svg"
        })
public final class FlameCommand implements Callable<Integer> {
    /** A file cannot load more on zoom, so it holds more than a served graph does. */
    public static final int FILE_NODES = 500_000;

    @Parameters(paramLabel = "FILE", description = SourceOptions.FILES)
    private List<String> files = List.of();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Ends in .html or .svg. Default: flame.html, unless --json is given.")
    private @Nullable String output;

    @Option(
            names = {"--inverted", "--reverse"},
            description = "Start from the leaves, to see who calls the hot ones.")
    private boolean inverted;

    @Option(names = "--fold", description = "Show each run of library and JDK frames as one.")
    private boolean fold;

    @Option(names = "--title", paramLabel = "TEXT", description = "Default: the source's name.")
    private @Nullable String title;

    @Mixin
    private StackedSourceOptions source;

    @Override
    public Integer call() throws IOException {
        String file = output != null || source.json() ? output : "flame.html";
        if (file != null) {
            FlameFile.check(file, files);
        }
        Answers answers = source.open(files);
        Flame flame = answers.with("limit", source.query().limit() == null ? FILE_NODES : null)
                .with("inverted", inverted)
                .with("fold", fold)
                .get(Report.FLAME);
        Terminal terminal = new Terminal();
        if (file != null) {
            FlameFile.write(flame, title == null ? answers.title() : title, file);
            terminal.wrote(file);
        }
        terminal.show(flame, source.json(), flame.notes(), () -> {});
        return 0;
    }
}
