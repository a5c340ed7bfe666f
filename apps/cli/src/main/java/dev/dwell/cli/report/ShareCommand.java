package dev.dwell.cli.report;

import dev.dwell.cli.output.Table;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.cli.source.StackedSourceOptions;
import dev.dwell.core.Units;
import dev.dwell.core.answer.Report;
import dev.dwell.core.report.Share;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = "Say how much is in stacks with a matching frame, and which frames matched.",
        footer = {
            "",
            "Examples:",
            "  dwell share 'jackson|gson' app.jfr",
            "  dwell share BigArrays app.jfr --type alloc"
        })
public final class ShareCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "REGEX", description = "Found anywhere in a frame's name.")
    private String regex;

    @Parameters(index = "1..*", paramLabel = "FILE", description = SourceOptions.FILES)
    private List<String> files = List.of();

    @Mixin
    private StackedSourceOptions source;

    @Override
    public Integer call() throws IOException {
        Share share = source.open(files).with("regex", regex).get(Report.SHARE);
        Terminal terminal = new Terminal();
        terminal.show(share, source.json(), share.notes(), () -> print(share, terminal));
        return 0;
    }

    private static void print(Share share, Terminal terminal) {
        terminal.line(Units.percent(share.share()) + " of "
                + TopText.headline(
                        share.type(),
                        share.weight(),
                        share.unit(),
                        share.samples(),
                        share.trust().sourceOf(share.event()))
                + ", out of " + TopText.amount(share.total(), share.unit()));
        if (!share.frames().isEmpty()) {
            terminal.line("");
            Table table = new Table(">TOTAL", ">%", "MATCHED FRAME");
            share.frames()
                    .forEach(match -> table.row(
                            TopText.amount(match.total(), share.unit()),
                            TopText.share(match.total(), share.total()),
                            match.name()));
            table.print(terminal);
            terminal.more(share.frameCount() - share.frames().size());
        }
    }
}
