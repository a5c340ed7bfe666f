package dev.dwell.cli.report;

import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.Answers;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.cli.source.StackedSourceOptions;
import dev.dwell.core.answer.Report;
import dev.dwell.core.report.Calls;
import dev.dwell.core.report.Top;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "List the heaviest frames, threads or classes.",
        footer = {
            "",
            "Examples:",
            "  dwell top app.jfr",
            "  dwell top app.dwell --type alloc --by object",
            "  dwell top app.jfr --from +30s --sort total --focus com.shop",
            "  dwell top app.jfr --calls HashMap.getNode",
            "  dwell top --server http://127.0.0.1:4141 --service shop --from now-10m"
        })
public final class TopCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = SourceOptions.FILES)
    private List<String> files = List.of();

    @Option(
            names = "--by",
            paramLabel = "WHAT",
            description =
                    "method (default), line, class, package, app (the nearest application frame), thread, state, request, or object (the allocated, locked or thrown class).")
    private String by = "method";

    @Option(names = "--sort", paramLabel = "ORDER", description = "self (default) or total.")
    private String sort = "self";

    @Option(
            names = {"--calls", "--callers", "--callees"},
            paramLabel = "REGEX",
            description = "List the callers and callees of the matching frames instead.")
    private @Nullable String calls;

    @Mixin
    private StackedSourceOptions source;

    @Override
    public Integer call() throws IOException {
        Answers answers = source.open(files).with("by", by).with("sort", sort);
        Terminal terminal = new Terminal();
        if (calls != null) {
            Calls result = answers.with("regex", calls).get(Report.CALLS);
            terminal.show(result, source.json(), result.notes(), () -> TopText.print(result, terminal));
        } else {
            Top result = answers.get(Report.TOP);
            terminal.show(result, source.json(), result.notes(), () -> TopText.print(result, terminal));
        }
        return 0;
    }
}
