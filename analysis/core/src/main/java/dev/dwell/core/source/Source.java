package dev.dwell.core.source;

import dev.dwell.core.Note;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.query.Question;
import dev.dwell.core.recording.Summary;
import dev.dwell.core.request.Counted;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.core.slow.SlowSummary;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Files, or a store. Each method applies the question's service, time range and filters. */
public interface Source {
    /** @param app the application's packages, as the agents give them */
    record Samples(Profile profile, AppFrames app) {}

    record Found<T>(List<T> items, List<Note> notes) {}

    /**
     * @param events every raw event; empty if there is only the best of each type
     * @param slowRequests how many were kept, tail samples aside
     */
    record Contents(Map<String, String> facts, Provenance period, List<Summary.Event> events, int slowRequests) {}

    /** The types of profile, the default first. */
    List<String> types(Question question);

    Contents contents(Question question);

    Samples samples(Question question, Detail detail);

    /** The samples of each JVM run, with its operations. */
    List<Samples> runs(Question question);

    /** The JVMs that have the question's labels. Each can be asked about alone, by the label {@code instance}. */
    List<JvmRun> jvmRuns(Question question);

    /** Why the question's service is not there; null if it is. */
    default @Nullable String absence(Question question) {
        return null;
    }

    /** Each endpoint's counts, from the JVMs that have the question's labels. */
    List<RequestStats> endpoints(Question question);

    /** The totals of {@link #endpoints}; null if the labels leave no JVM that counted a request. */
    @Nullable
    Counted counted(Question question);

    /** Each JVM's, in time order. */
    List<List<Usage>> readings(Question question);

    /** Those that overlap the range, each whole. */
    Found<SlowRequest> slowRequests(Question question, boolean tail);

    /** The summaries of {@link #slowRequests}. */
    Found<SlowSummary> slowSummaries(Question question, boolean tail);

    SlowRequest slowRequest(Question question, String id);

    /** What weakens every answer to this question. A profile has these among its own. */
    List<Note> notes(Question question);

    /** Files were each named by the user, so an empty side of a comparison is no mistake, and the first sets the type. */
    boolean isFiles();
}
