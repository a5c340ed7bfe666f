package dev.dwell.core.source;

import dev.dwell.core.Note;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.request.RecordedRequests;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.SlowSummary;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that one JVM saw in one batch, decoded.
 *
 * @param labels the JVM's, {@code instance} among them
 * @param startNanos with {@code endNanos}, the time that its counts are of
 * @param startMs with {@code endMs}, both included: a time that also covers its samples and its slow requests' ends
 * @param samples timed, with the JVM's labels in their contexts
 * @param batches 1, unless it is part of a rollup
 * @param notes those that concern all of it
 * @param slow a summary of each fragment of a slow request, as if it were all of it
 * @param stacks those fragments and the blocks of event loops, in the wire's form. Few questions need them.
 */
public record Interval(
        Id id,
        String service,
        Map<String, String> labels,
        long startNanos,
        long endNanos,
        long startMs,
        long endMs,
        long batches,
        List<Profile> samples,
        List<Tally> tallies,
        RecordedRequests recorded,
        List<Note> notes,
        List<RequestStats> requests,
        List<Usage> readings,
        @Nullable AgentReport agent,
        AppFrames app,
        List<SlowSummary> slow,
        byte[] stacks) {

    /** Storing an interval with a known id changes nothing. */
    public record Id(String instance, long sequence) {
        /** How the instance of an uploaded file begins. */
        public static final String FILE = "file-";

        /** Whether an earlier copy would have the same end, which makes looking for one cheap. */
        public boolean hasFixedEnd() {
            return !instance.startsWith(FILE);
        }
    }
}
