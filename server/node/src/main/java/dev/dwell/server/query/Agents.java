package dev.dwell.server.query;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.query.Question;
import dev.dwell.core.source.AgentReport;
import dev.dwell.server.source.Jvm;
import dev.dwell.server.source.StoreSource;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The agents that reported in a range, each as its last batch there describes it. */
record Agents(List<Agent> agents) {
    /**
     * @param dropped totals since the agent started, by what was dropped
     * @param metrics by the names that {@code /metrics} gives them
     */
    record Agent(
            String service,
            @Nullable String host,
            @Nullable String pod,
            @Nullable String container,
            @Nullable Long pid,
            @Nullable Instant started,
            String instance,
            Map<String, String> labels,
            Instant lastSeen,
            String version,
            String javaVersion,
            String engine,
            double cpuIntervalMs,
            Map<String, Long> dropped,
            Map<String, Double> metrics,
            List<Note> notes) {}

    static Agents of(StoreSource source, Question question) {
        return new Agents(source.statuses(source.ranges().of(question)).stream()
                .map(Agents::agent)
                .sorted(Comparator.comparing(Agent::service)
                        .thenComparing(agent -> String.valueOf(agent.host()))
                        .thenComparing(Agent::instance))
                .toList());
    }

    private static @Nullable String known(String text) {
        return text.isEmpty() ? null : text;
    }

    private static Agent agent(Jvm.Status status) {
        AgentReport agent = status.agent();
        return new Agent(
                status.jvm().service(),
                known(agent.host()),
                known(agent.pod()),
                known(agent.container()),
                agent.pid() == 0 ? null : agent.pid(),
                agent.startedMs() == 0 ? null : Instant.ofEpochMilli(agent.startedMs()),
                status.jvm().instance(),
                status.jvm().labels(),
                Units.instant(status.seenNanos()),
                agent.version(),
                agent.javaVersion(),
                agent.engine(),
                agent.cpuIntervalNanos() / 1e6,
                agent.dropped(),
                agent.metrics(),
                agent.notes());
    }
}
