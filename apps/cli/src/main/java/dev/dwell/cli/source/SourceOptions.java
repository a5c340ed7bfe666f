package dev.dwell.cli.source;

import static java.util.Objects.requireNonNull;

import dev.dwell.cli.remote.ServerClient;
import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Query;
import dev.dwell.core.report.Grouping;
import java.io.File;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The choice between files and a server, with the query. */
public class SourceOptions {
    public static final String FILES =
            "Files or folders: JFR, .dwell, pprof, OTLP or collapsed stacks, plain or gzipped; - for stdin.";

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

    /** A filtered profile, with the query that goes with it. */
    public record Selection(Profile profile, Query query, String title) {}

    public boolean json() {
        return options.json();
    }

    public Query query() {
        return Query.parse(parameters(), Clock.systemUTC());
    }

    /** With the application's packages as the server knows them, unless the user named some. */
    public Query query(ServerClient remote) {
        Query query = query();
        return query.withApp(query.app().or(remote.app()));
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

    /** The server, if that is the source; null if the files are. */
    public @Nullable ServerClient server(List<String> files) {
        if (files.isEmpty() == (server == null)) {
            throw new BadInputException(
                    server == null
                            ? "give one or more files, or --server URL --service NAME"
                            : "give files or --server, not both");
        }
        if ((server == null) != (service == null)) {
            throw new BadInputException("--server and --service go together");
        }
        if (server == null) {
            return null;
        }
        Map<String, List<String>> parameters = parameters();
        parameters.put("service", List.of(requireNonNull(service)));
        return new ServerClient(server, parameters);
    }

    /** @param by what the profile will be grouped by, which decides the detail that it keeps */
    public Selection select(List<String> files, Grouping by) throws IOException {
        return select(files, FileSource.of(query(), by), by.usesContext());
    }

    public Selection select(List<String> files, FileSource source, boolean contexts) throws IOException {
        ServerClient remote = server(files);
        if (remote != null) {
            return new Selection(remote.profile(contexts), query(remote), remote.service());
        }
        Profile profile = source.profile(files);
        String first = new File(new Input(files.get(0)).title()).getName();
        return new Selection(
                profile, source.query(), files.size() == 1 ? first : first + " and " + (files.size() - 1) + " more");
    }
}
