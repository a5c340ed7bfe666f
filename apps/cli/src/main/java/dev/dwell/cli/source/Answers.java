package dev.dwell.cli.source;

import static java.util.Objects.requireNonNull;

import dev.dwell.cli.remote.ApiJson;
import dev.dwell.cli.remote.ServerClient;
import dev.dwell.core.answer.Report;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.Question;
import dev.dwell.core.source.Detail;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import java.io.File;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A command's question, with the files or the server that answers it.
 *
 * @param parameters by the names that the HTTP API gives them
 * @param title what the source is called
 */
public record Answers(
        Map<String, List<String>> parameters,
        @Nullable FileSource files,
        @Nullable ServerClient server,
        String title) {
    public static Answers of(List<String> files, List<String> baseFiles, Map<String, List<String>> parameters) {
        String first = new File(new Input(files.get(0)).title()).getName();
        Answers answers = new Answers(
                parameters,
                new FileSource(files, baseFiles),
                null,
                files.size() == 1 ? first : first + " and " + (files.size() - 1) + " more");
        return baseFiles.isEmpty() ? answers : answers.with("base-service", FileSource.BASE);
    }

    /** A null value leaves the question as it is. */
    public Answers with(String name, @Nullable Object value) {
        return withAll(name, value == null ? List.of() : List.of(value.toString()));
    }

    public Answers withAll(String name, List<String> values) {
        Map<String, List<String>> more = new LinkedHashMap<>(parameters);
        if (!values.isEmpty()) {
            more.put(name, values);
        }
        return new Answers(more, files, server, title);
    }

    public Question question() {
        return Question.of(parameters, Clock.systemUTC());
    }

    public <T> T get(Report<T> report) {
        if (server == null) {
            return report.of(requireNonNull(files), question());
        }
        String path =
                report.path().replace("{id}", ServerClient.encode(question().get("id")));
        return ApiJson.read(server.get(path, parameters), report.type());
    }

    public Profile profile(Detail detail) {
        if (server == null) {
            return requireNonNull(files).samples(question(), detail).profile();
        }
        byte[] pprof = server.get("export", with("format", "pprof").with("contexts", detail.usesContexts()).parameters);
        return Recordings.read(pprof, ReadOptions.SUMS.withDetail(true, ReadOptions.Lines.ALL))
                .select(Query.ALL);
    }
}
