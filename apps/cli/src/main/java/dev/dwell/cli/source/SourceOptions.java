package dev.dwell.cli.source;

import static java.util.Objects.requireNonNull;

import dev.dwell.cli.remote.ServerClient;
import dev.dwell.core.BadInputException;
import dev.dwell.core.query.Query;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The choice between files and a server, with the query. */
public class SourceOptions {
    public static final String FILES =
            "Files or folders: JFR, .dwell, pprof, OTLP, speedscope, perf script or collapsed stacks, plain or gzipped; - for stdin.";

    @Option(
            names = "--server",
            paramLabel = "URL",
            description = "Read from a Dwell server instead of files. DWELL_TOKEN holds its token.")
    private @Nullable String server;

    @Option(
            names = "--service",
            paramLabel = "NAME",
            description = "The service on that server. The range defaults to the last hour.")
    private @Nullable String service;

    @Mixin
    private QueryOptions options;

    public boolean json() {
        return options.json();
    }

    public Query query() {
        return Query.parse(parameters(), Clock.systemUTC());
    }

    /** The query's options that were given, by name, in a new map. */
    Map<String, List<String>> parameters() {
        return options.parameters();
    }

    /** Whether any option of the query was given. */
    public boolean filters() {
        return !parameters().isEmpty();
    }

    public boolean readsServer() {
        return server != null || service != null;
    }

    public Answers open(List<String> files) {
        return open(files, List.of());
    }

    /** @param baseFiles the earlier side of a comparison */
    public Answers open(List<String> files, List<String> baseFiles) {
        if (server == null ? files.isEmpty() : !files.isEmpty() || !baseFiles.isEmpty()) {
            throw new BadInputException(
                    server == null
                            ? "give one or more files, or --server URL --service NAME"
                            : "give files or --server, not both");
        }
        if ((server == null) != (service == null)) {
            throw new BadInputException("--server and --service go together");
        }
        if (server == null) {
            return Answers.of(files, baseFiles, parameters());
        }
        // A mistake in an option is named here, and not by the server.
        query();
        return new Answers(parameters(), null, new ServerClient(server), requireNonNull(service))
                .with("service", service);
    }
}
