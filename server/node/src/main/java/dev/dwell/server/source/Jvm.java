package dev.dwell.server.source;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.source.AgentReport;
import java.util.Map;

/**
 * One instance in a time range.
 *
 * @param labels those of its last interval there
 * @param batches its rows in the table of intervals, repeated writes among them
 */
public record Jvm(
        String service,
        String instance,
        long startMs,
        long endMs,
        long batches,
        Map<String, String> labels,
        AppFrames app) {
    Jvm plus(Jvm other) {
        return new Jvm(
                service,
                instance,
                Math.min(startMs, other.startMs),
                Math.max(endMs, other.endMs),
                batches + other.batches,
                endMs > other.endMs ? labels : other.labels,
                app.plus(other.app));
    }

    /** A Jvm and its agent's last report. */
    public record Status(Jvm jvm, long seenNanos, AgentReport agent) {}
}
