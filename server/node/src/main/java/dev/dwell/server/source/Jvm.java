package dev.dwell.server.source;

import dev.dwell.core.deploy.Deploy;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.source.AgentReport;
import dev.dwell.core.source.JvmRun;
import dev.dwell.server.store.Selection;
import java.util.Collection;
import java.util.List;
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

    /** @param startedMs 0 if unknown */
    JvmRun run(long startedMs, Selection range) {
        return new JvmRun(
                instance,
                JvmRun.versionOf(labels),
                (startedMs > 0 ? startedMs : startMs) * 1_000_000,
                Math.max(startMs, range.fromMs()) * 1_000_000,
                Math.min(endMs + 1, range.toMs()) * 1_000_000);
    }

    /** Where the version changed within a range, by the JVMs of one service. */
    public static List<Deploy> deploys(Collection<Jvm> jvms, Selection range) {
        return Deploy.all(jvms.stream().map(jvm -> jvm.run(0, range)).toList()).stream()
                .filter(deploy -> deploy.time().toEpochMilli() > range.fromMs())
                .toList();
    }

    /** A Jvm and its agent's last report. */
    public record Status(Jvm jvm, long seenNanos, AgentReport agent) {}
}
