package dev.dwell.cli.compare;

import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.Answers;
import dev.dwell.cli.source.FileSource;
import dev.dwell.cli.source.Input;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.core.BadInputException;
import dev.dwell.core.answer.Comparison;
import dev.dwell.core.answer.Report;
import dev.dwell.core.deploy.Deploy;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = "Show what a deploy changed for each endpoint, and the call or frame behind it.",
        footer = {
            "",
            "It compares the last two versions, unless a --base option names the earlier side. Two files",
            "or folders without versions are BEFORE and AFTER. Each JVM is a run, without its warm-up.",
            "",
            "Examples:",
            "  dwell compare --server http://127.0.0.1:4141 --service shop",
            "  dwell compare --server URL --service shop --label version=1.5 --base-label version=1.2",
            "  dwell compare before/ after/"
        })
public final class CompareCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "Files or folders that Dwell's agent wrote.")
    private List<String> files = List.of();

    @Mixin
    private SourceOptions source;

    @Mixin
    private ServerSides base;

    @Override
    public Integer call() {
        Comparison comparison = base.addTo(open(), false).get(Report.COMPARE);
        Terminal terminal = new Terminal();
        terminal.show(comparison, source.json(), comparison.notes(), () -> ComparisonText.print(comparison, terminal));
        return 0;
    }

    private Answers open() {
        Answers all = source.open(files, base.given() ? files : List.of());
        FileSource local = all.files();
        if (local == null) {
            return all;
        }
        if (files.stream().anyMatch(name -> new Input(name).isPipe())) {
            throw new BadInputException("compare reads its files once for each JVM, so it cannot read a pipe");
        }
        local.requireRequests(all.question());
        return files.size() == 2
                        && !base.given()
                        && Deploy.all(local.jvmRuns(all.question())).isEmpty()
                ? source.open(files.subList(1, 2), files.subList(0, 1))
                : all;
    }
}
