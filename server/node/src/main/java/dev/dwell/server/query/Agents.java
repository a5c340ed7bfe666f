package dev.dwell.server.query;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.ProcessInfo;
import dev.dwell.server.store.Store;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
            Map<String, Number> metrics,
            List<Note> notes) {}

    private static final String PREFIX = "dwell_agent_";

    static Agents of(Question question, Store store) {
        return new Agents(store.latestStatus(question.selection()).stream()
                .map(Agents::agent)
                .sorted(Comparator.comparing(Agent::service)
                        .thenComparing(agent -> String.valueOf(agent.host()))
                        .thenComparing(Agent::instance))
                .toList());
    }

    private static @Nullable String known(String text) {
        return text.isEmpty() ? null : text;
    }

    private static Agent agent(Batch batch) {
        AgentStatus status = batch.getAgent();
        Map<String, Number> metrics = new TreeMap<>();
        status.getGaugesMap().forEach((name, value) -> metrics.put(PREFIX + name, value));
        status.getLatenciesMap().forEach((name, latency) -> {
            metrics.put(PREFIX + name + "_count", latency.getCount());
            metrics.put(PREFIX + name + "_sum", latency.getSumNanos() / 1e9);
            metrics.put(PREFIX + name + "_max", latency.getMaxNanos() / 1e9);
        });
        metrics.put(
                PREFIX + "dropped_total",
                status.getDroppedMap().values().stream()
                        .mapToLong(Long::longValue)
                        .sum());
        metrics.put(PREFIX + "export_bytes_total", status.getExportBytes());
        ProcessInfo process = status.getProcess();
        return new Agent(
                batch.getService(),
                known(process.getHost()),
                known(process.getPod()),
                known(process.getContainer()),
                status.hasProcess() ? process.getPid() : null,
                status.hasProcess() ? Instant.ofEpochMilli(process.getStartUnixMillis()) : null,
                batch.getInstance(),
                new TreeMap<>(batch.getLabelsMap()),
                Units.instant(batch.getEndUnixNanos()),
                status.getVersion(),
                status.getJavaVersion(),
                status.getCpuEngine(),
                status.getCpuIntervalNanos() / 1e6,
                new TreeMap<>(status.getDroppedMap()),
                metrics,
                status.getNotesList().stream()
                        .map(note -> new Note(note.getCode(), note.getMessage()))
                        .toList());
    }
}
