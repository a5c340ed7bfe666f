package dev.dwell.server.ingest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** What the agents that lately sent to this node say about themselves, in Prometheus's text format. */
public final class AgentMetrics {
    private static final int MAX_AGENTS = 20_000;
    private static final int MAX_METRICS_OF_A_KIND = 32;

    private final Cache<String, Report> latest = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofMinutes(5))
            .maximumSize(MAX_AGENTS)
            .build();

    private record Report(String labels, long sequence, AgentStatus status) {}

    void update(Batch batch) {
        if (batch.hasAgent()) {
            String labels = label("service", batch.getService()) + "," + label("instance", batch.getInstance());
            latest.asMap()
                    .merge(
                            labels,
                            new Report(labels, batch.getSequence(), batch.getAgent()),
                            (old, fresh) -> fresh.sequence() >= old.sequence() ? fresh : old);
        }
    }

    public String scrape() {
        Map<String, StringBuilder> families = new TreeMap<>();
        for (Report report : latest.asMap().values()) {
            AgentStatus status = report.status();
            String labels = report.labels();
            each(status.getGaugesMap(), (name, value) -> add(families, name, "gauge", "", labels, value));
            each(status.getLatenciesMap(), (name, latency) -> {
                add(families, name, "summary", "_count", labels, (double) latency.getCount());
                add(families, name, "summary", "_sum", labels, latency.getSumNanos() / 1e9);
                add(families, name + "_max", "gauge", "", labels, latency.getMaxNanos() / 1e9);
            });
            Map<String, Long> dropped = status.getDroppedCount() > 0 ? status.getDroppedMap() : Map.of("batches", 0L);
            each(
                    dropped,
                    (what, count) ->
                            add(families, "dropped_total", "counter", "", labels + "," + label("kind", what), (double)
                                    count));
            add(families, "export_bytes_total", "counter", "", labels, (double) status.getExportBytes());
        }
        return String.join("", families.values());
    }

    private static <T> void each(Map<String, T> metrics, BiConsumer<String, T> action) {
        metrics.entrySet().stream()
                .limit(MAX_METRICS_OF_A_KIND)
                .forEach(metric -> action.accept(metric.getKey(), metric.getValue()));
    }

    private static void add(
            Map<String, StringBuilder> families, String name, String type, String suffix, String labels, double value) {
        String family = "dwell_agent_" + name.replaceAll("\\W", "_");
        families.computeIfAbsent(family, first -> new StringBuilder("# TYPE " + family + " " + type + "\n"))
                .append(family + suffix + "{" + labels + "} " + (Double.isFinite(value) ? value : Double.NaN) + "\n");
    }

    private static String label(String name, String value) {
        return name + "=\"" + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + "\"";
    }
}
