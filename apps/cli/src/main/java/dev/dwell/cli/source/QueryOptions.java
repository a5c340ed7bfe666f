package dev.dwell.cli.source;

import dev.dwell.core.BadInputException;
import dev.dwell.core.query.Query;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options that all commands which read profiles share. They have the names of the HTTP API's parameters. */
final class QueryOptions {
    @Option(
            names = "--type",
            paramLabel = "TYPE",
            description =
                    "cpu (the default where present), wall, alloc, lock, exception, a perf event, or a format's own sample type.")
    private List<String> type = List.of();

    @Option(names = "--event", paramLabel = "NAME", description = "Pick the raw event, such as jdk.ExecutionSample.")
    private List<String> event = List.of();

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "RFC 3339, epoch milliseconds, now-1h, or +30s from each file's start.")
    private List<String> from = List.of();

    @Option(names = "--to", paramLabel = "TIME", description = "The end of the range, written likewise.")
    private List<String> to = List.of();

    @Option(names = "--thread", paramLabel = "REGEX", description = "Only threads whose name has a match.")
    private List<String> thread = List.of();

    @Option(names = "--request", paramLabel = "NAME", description = "Only this endpoint.")
    private List<String> request = List.of();

    @Option(names = "--trace", paramLabel = "ID", description = "Only this trace.")
    private List<String> trace = List.of();

    @Option(names = "--label", paramLabel = "K=V", description = "Only samples with this label; may be repeated.")
    private List<String> label = List.of();

    @Option(names = "--focus", paramLabel = "REGEX", description = "Only stacks with a matching frame.")
    private List<String> focus = List.of();

    @Option(names = "--ignore", paramLabel = "REGEX", description = "Leave out stacks with a matching frame.")
    private List<String> ignore = List.of();

    @Option(
            names = "--hide",
            paramLabel = "REGEX",
            description = "Remove matching frames; their callers get the weight.")
    private List<String> hide = List.of();

    @Option(
            names = "--app",
            paramLabel = "PREFIX,...",
            description = "The application's packages. Default: all but the JDK and common libraries.")
    private List<String> app = List.of();

    @Option(names = "--limit", paramLabel = "N", description = "The most results; 0 for all.")
    private List<String> limit = List.of();

    @Option(names = "--json", description = "Print JSON, for programs.")
    private boolean json;

    boolean json() {
        return json;
    }

    /** The options that were given, by name. */
    Map<String, List<String>> parameters() {
        List<List<String>> values =
                List.of(type, event, from, to, thread, request, trace, label, focus, ignore, hide, app, limit);
        Map<String, List<String>> parameters = new LinkedHashMap<>();
        for (int i = 0; i < values.size(); i++) {
            String name = Query.OPTIONS.get(i);
            if (values.get(i).size() > 1 && !name.equals("label")) {
                throw new BadInputException("--" + name + " is given more than once");
            }
            if (!values.get(i).isEmpty()) {
                parameters.put(name, values.get(i));
            }
        }
        return parameters;
    }
}
