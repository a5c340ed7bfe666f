package dev.dwell.cli.compare;

import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.core.BadInputException;
import dev.dwell.core.answer.Report;
import dev.dwell.core.compare.Judgement;
import dev.dwell.core.compare.JudgementMarkdown;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Pass or fail a change in CI, from several JVM runs a side or from a budget.",
        footer = {
            "",
            "Exit status: 0 pass, 1 fail, 3 inconclusive, 2 error. Each file is one JVM run,",
            "and so is each JVM that reported to a server in the range.",
            "Five runs a side allow an exact test; fewer are held to a conservative spread.",
            "",
            "Examples:",
            "  dwell gate --type alloc --base base/*.dwell --new new/*.dwell",
            "  dwell gate --base a.jfr --new b.jfr --base-ops 105 --new-ops 76 --markdown",
            "  dwell gate --server URL --service shop --label version=2 --base-label version=1",
            "  dwell gate app.jfr --max-share 'jackson=30%%'",
            "  dwell gate app.jfr --type alloc --max-per-op 2MB --ops 1000"
        })
public final class GateCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "Runs to hold to budgets, when there is no baseline.")
    private List<String> files = List.of();

    @Option(
            names = "--base",
            paramLabel = "FILE",
            arity = "1..*",
            description = "Runs before the change: files or folders.")
    private List<String> base = List.of();

    @Option(names = "--new", paramLabel = "FILE", arity = "1..*", description = "Runs after it.")
    private List<String> fresh = List.of();

    @Option(
            names = "--base-ops",
            paramLabel = "N,...",
            split = ",",
            hideParamSyntax = true,
            description = "The operations in each base run; one number serves all.")
    private List<String> baseOperations = List.of();

    @Option(
            names = {"--new-ops", "--ops"},
            paramLabel = "N,...",
            split = ",",
            hideParamSyntax = true,
            description = "Likewise for the new runs, or those held to budgets.")
    private List<String> newOperations = List.of();

    @Option(names = "--per", paramLabel = "BASIS", description = "operation, second, run (for fixed work) or share.")
    private @Nullable String per;

    @Option(names = "--tolerance", paramLabel = "SHARE", description = "The growth that matters. Default: 5%%.")
    private @Nullable String tolerance;

    @Option(
            names = "--max-share",
            paramLabel = "REGEX=SHARE",
            description = "A budget for stacks with a matching frame; may be repeated.")
    private List<String> maxShares = List.of();

    @Option(
            names = "--max-per-op",
            paramLabel = "AMOUNT",
            description = "A budget for one operation, such as 2MB or 5ms.")
    private @Nullable String maxPerOperation;

    @Option(names = "--markdown", description = "Print Markdown, for a pull request.")
    private boolean markdown;

    @Mixin
    private SourceOptions options;

    @Mixin
    private ServerSides serverBase;

    @Override
    public Integer call() throws IOException {
        boolean budgeted = !maxShares.isEmpty() || maxPerOperation != null;
        if (!options.readsServer() && (files.isEmpty() == fresh.isEmpty() || (base.isEmpty() && !budgeted))) {
            throw new BadInputException("give --base and --new runs, or files with --max-share or --max-per-op");
        }
        Judgement judgement = serverBase
                .addTo(options.open(files.isEmpty() ? fresh : files, base), !budgeted)
                .with("per", per)
                .with("tolerance", tolerance)
                .withAll("max-share", maxShares)
                .with("max-per-op", maxPerOperation)
                .with("base-ops", String.join(",", baseOperations))
                .with("new-ops", String.join(",", newOperations))
                .get(Report.GATE);
        Terminal terminal = new Terminal();
        terminal.show(judgement, options.json(), markdown ? List.of() : judgement.notes(), () -> {
            if (markdown) {
                terminal.lines(JudgementMarkdown.of(judgement));
            } else {
                GateText.print(judgement, List.of(), terminal);
            }
        });
        return GateText.exitStatus(judgement);
    }
}
