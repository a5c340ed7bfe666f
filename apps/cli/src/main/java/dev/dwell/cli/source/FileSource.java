package dev.dwell.cli.source;

import static java.util.Objects.requireNonNull;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.Question;
import dev.dwell.core.query.TimeBound;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.request.Counted;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.core.slow.SlowSummary;
import dev.dwell.core.source.Detail;
import dev.dwell.core.source.JvmRun;
import dev.dwell.core.source.RecordingSource;
import dev.dwell.core.source.Source;
import dev.dwell.formats.ReadOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The files and folders that a user named. It serves one command: files are read when a report first needs them, with
 * no more detail than it needs, and not again for the same range and labels, since one may be stdin.
 */
public final class FileSource implements Source {
    /** The service that the earlier side of a comparison goes by. The later side has none. */
    public static final String BASE = "base";

    private final Map<String, RecordingFiles> byService;
    private final Map<String, RecordingSource> whole = new HashMap<>();
    private final Map<String, RecordingSource> withoutSamples = new HashMap<>();
    private final Map<String, Samples> samples = new HashMap<>();

    public FileSource(List<String> files, List<String> baseFiles) {
        byService = Map.of("", new RecordingFiles(files), BASE, new RecordingFiles(baseFiles));
    }

    @Override
    public List<String> types(Question question) {
        return whole(question).types(question);
    }

    @Override
    public Contents contents(Question question) {
        return whole(question).contents(question);
    }

    @Override
    public Samples samples(Question question, Detail detail) {
        Query query = question.query();
        RecordingSource known = whole.get(key(question));
        if (known != null) {
            return files(question).select(known.recording(), query);
        }
        boolean contexts = detail.usesContexts()
                || query.thread() != null
                || query.request() != null
                || query.trace() != null
                || !query.labels().isEmpty();
        return samples.computeIfAbsent(
                key(question) + "\n" + query.type(),
                added -> files(question).samples(query, ReadOptions.SUMS.withDetail(contexts, lines(detail.lines()))));
    }

    @Override
    public List<Samples> runs(Question question) {
        return files(question).runs(question.query());
    }

    /** None of a pipe, which could not be read again for each. */
    @Override
    public List<JvmRun> jvmRuns(Question question) {
        boolean piped = files(question).names().stream().anyMatch(name -> new Input(name).isPipe());
        return piped ? List.of() : withoutSamples(question).jvmRuns(question);
    }

    @Override
    public List<RequestStats> endpoints(Question question) {
        return withoutSamples(question).endpoints(question);
    }

    @Override
    public @Nullable Counted counted(Question question) {
        return withoutSamples(question).counted(question);
    }

    @Override
    public List<List<Usage>> readings(Question question) {
        return withoutSamples(question).readings(question);
    }

    @Override
    public Found<SlowRequest> slowRequests(Question question, boolean tail) {
        return withoutSamples(question).slowRequests(question, tail);
    }

    @Override
    public Found<SlowSummary> slowSummaries(Question question, boolean tail) {
        return withoutSamples(question).slowSummaries(question, tail);
    }

    @Override
    public SlowRequest slowRequest(Question question, String id) {
        return withoutSamples(question).slowRequest(question, id);
    }

    @Override
    public List<Note> notes(Question question) {
        return withoutSamples(question).notes(question);
    }

    @Override
    public boolean isFiles() {
        return true;
    }

    /** Refuses files of a format that has no requests. */
    public void requireRequests(Question question) {
        Recording recording = withoutSamples(question).recording();
        String format = recording.facts().getOrDefault("format", "");
        if (!format.contains(".dwell") && recording.slowRequests().isEmpty()) {
            throw new BadInputException(files(question).names().get(0) + ": it is " + format
                    + ", in which no request is counted; Dwell's agent counts them, in .dwell files");
        }
    }

    private static String key(Question question) {
        Query query = question.query();
        Function<@Nullable TimeBound, String> time =
                bound -> bound == null ? "" : (bound.fromStart() ? "+" : "") + bound.nanos();
        return String.join(
                "\n",
                question.service(),
                time.apply(query.from()),
                time.apply(query.to()),
                query.labels().toString());
    }

    private RecordingFiles files(Question question) {
        return requireNonNull(byService.get(question.service()));
    }

    private RecordingSource whole(Question question) {
        ReadOptions options =
                ReadOptions.SUMS.withDetail(true, lines(question.get("by").equals("line")));
        return whole.computeIfAbsent(
                key(question), added -> new RecordingSource(files(question).everyType(question.query(), options)));
    }

    private RecordingSource withoutSamples(Question question) {
        RecordingSource known = whole.get(key(question));
        return known != null
                ? known
                : withoutSamples.computeIfAbsent(
                        key(question),
                        added -> new RecordingSource(files(question)
                                .everyType(question.query(), ReadOptions.SUMS.withWanted(signal -> false))));
    }

    private static ReadOptions.Lines lines(boolean wanted) {
        return wanted ? ReadOptions.Lines.ALL : ReadOptions.Lines.NONE;
    }
}
