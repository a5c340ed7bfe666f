package dev.dwell.cli.slow;

import dev.dwell.cli.output.Terminal;
import dev.dwell.cli.source.Answers;
import dev.dwell.cli.source.SourceOptions;
import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.answer.Report;
import dev.dwell.core.query.Query;
import dev.dwell.core.request.Endpoints;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = "List each endpoint's latency, errors, costs and calls.",
        footer = {
            "",
            "Examples:",
            "  dwell endpoints app.dwell",
            "  dwell endpoints app.dwell --request 'GET /orders/{id}'",
            "  dwell endpoints --server http://127.0.0.1:4141 --service shop"
        })
public final class EndpointsCommand implements Callable<Integer> {
    private static final int TEXT_ROWS = 20;
    private static final int CALL_ROWS = 5;

    @Parameters(paramLabel = "FILE", description = ".dwell files or folders.")
    private List<String> files = List.of();

    @Mixin
    private SourceOptions source;

    @Override
    public Integer call() throws IOException {
        Answers answers = source.open(files);
        Query query = source.query();
        if (query.trace() != null) {
            throw new BadInputException("requests are counted by endpoint alone, so --trace does not apply");
        }
        Endpoints all = answers.get(Report.ENDPOINTS);
        List<Endpoints.Endpoint> shown = all.endpoints().stream()
                .limit(query.limitOr(source.json() ? 0 : TEXT_ROWS))
                .toList();
        Terminal terminal = new Terminal();
        // The first note of an empty table says why it is empty, and is the result.
        List<Note> notes = all.notes().stream().skip(shown.isEmpty() ? 1 : 0).toList();
        terminal.show(new Endpoints(shown, all.notes()), source.json(), notes, () -> {
            if (shown.isEmpty()) {
                all.notes().stream().limit(1).forEach(reason -> terminal.line(reason.message()));
                return;
            }
            EndpointText.printTable(shown, terminal);
            terminal.more(all.endpoints().size() - shown.size());
            shown.stream()
                    .filter(endpoint -> !endpoint.calls().isEmpty())
                    .forEach(endpoint -> EndpointText.printCalls(
                            endpoint, query.request() == null ? CALL_ROWS : Integer.MAX_VALUE, terminal));
        });
        return 0;
    }
}
