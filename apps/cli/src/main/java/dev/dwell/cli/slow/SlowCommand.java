package dev.dwell.cli.slow;

import dev.dwell.cli.output.FlameFile;
import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.report.FlameCommand;
import dev.dwell.cli.source.Answers;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.core.BadInputException;
import dev.dwell.core.answer.Report;
import dev.dwell.core.slow.SlowDetail;
import dev.dwell.core.slow.SlowList;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "List slow requests by cause, or explain one.",
        footer = {
            "",
            "Examples:",
            "  dwell slow app.dwell",
            "  dwell slow app.dwell --id 7",
            "  dwell slow app.dwell --call 'from visits'",
            "  dwell slow --server http://127.0.0.1:4141 --service shop --trace 4bf92f3577b34da6a3ce929d0e0e4736",
            "  dwell slow app.dwell --request 'GET /orders/{id}' -o slow.html"
        })
public final class SlowCommand implements Callable<Integer> {
    private static final int TEXT_ROWS = 20;

    @Parameters(paramLabel = "FILE", description = ".dwell files or folders.")
    private List<String> files = List.of();

    @Option(
            names = "--id",
            paramLabel = "ID",
            description = "Explain this request. In a file, the part after the colon is enough.")
    private @Nullable String id;

    @Option(
            names = "--call",
            paramLabel = "REGEX",
            description = "Only requests that made a call whose name has a match.")
    private @Nullable String call;

    @Option(names = "--records", description = "With --id, print its stacks as JSON records.")
    private boolean records;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Also draw the merged flame graph of the requests, as .html or .svg.")
    private @Nullable String output;

    @Mixin
    private SourceOptions source;

    private final Terminal terminal = new Terminal();

    @Override
    public Integer call() throws IOException {
        if (records && id == null) {
            throw new BadInputException("--records needs --id");
        }
        Answers answers = source.open(files).with("call", call).with("id", id);
        if (output != null) {
            FlameFile.check(output, files);
        }
        if (answers.files() != null) {
            answers.files().requireRequests(answers.question());
        }
        if (output != null) {
            FlameFile.write(
                    answers.with("limit", FlameCommand.FILE_NODES).get(Report.SLOW_FLAME), "Slow requests", output);
            terminal.wrote(output);
        }
        if (records) {
            terminal.json(answers.get(Report.SLOW_RECORDS));
        } else {
            show(answers);
        }
        return 0;
    }

    /** For people, a list of one slow request is that request's explanation. */
    private void show(Answers answers) {
        SlowList list = id == null ? answers.get(Report.SLOW) : null;
        if (list != null && (source.json() || list.count() != 1 || list.tailCount() == 1)) {
            terminal.show(
                    list,
                    source.json(),
                    list.notes().stream()
                            .filter(note -> !note.message().equals(list.summary()))
                            .toList(),
                    () -> SlowText.print(list, source.query().limitOr(TEXT_ROWS), terminal));
            return;
        }
        SlowDetail detail = answers.with(
                        "id", list == null ? id : list.requests().get(0).id())
                .get(Report.SLOW_DETAIL);
        terminal.show(detail, source.json(), detail.notes(), () -> SlowText.print(detail, terminal));
    }
}
