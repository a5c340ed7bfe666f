package dev.dwell.server.ingest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.SummarySnapshot;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** What the agents that lately sent to this node say about themselves, as Prometheus metrics. */
public final class AgentMetrics implements MultiCollector {
    private static final int MAX_AGENTS = 20_000;
    private static final int MAX_METRICS_OF_A_KIND = 32;
    private static final String PREFIX = "dwell_agent_";
    /** A sender chooses its metrics' names, and one that clashed with another's would fail the whole scrape. */
    private static final Pattern NAME =
            Pattern.compile("(?!(dropped|export_bytes)$)[a-z0-9_]+(?<!_total|_count|_sum|_max)");

    private final Cache<Labels, Report> latest = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofMinutes(5))
            .maximumSize(MAX_AGENTS)
            .build();

    private record Report(long sequence, AgentStatus status) {}

    /** Records what the batch's agent says, when run. It holds nothing else of the batch, which may wait to be stored. */
    Runnable reportOf(Batch batch) {
        if (!batch.hasAgent()) {
            return () -> {};
        }
        Labels agent = Labels.of("service", batch.getService(), "instance", batch.getInstance());
        Report report = new Report(batch.getSequence(), batch.getAgent());
        return () ->
                latest.asMap().merge(agent, report, (old, fresh) -> fresh.sequence() >= old.sequence() ? fresh : old);
    }

    @Override
    public MetricSnapshots collect() {
        Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();
        Map<String, SummarySnapshot.Builder> summaries = new HashMap<>();
        CounterSnapshot.Builder dropped = CounterSnapshot.builder().name(PREFIX + "dropped");
        CounterSnapshot.Builder exported = CounterSnapshot.builder().name(PREFIX + "export_bytes");
        latest.asMap().forEach((labels, report) -> {
            AgentStatus status = report.status();
            BiConsumer<String, Double> gauge = (name, value) -> gauges.computeIfAbsent(
                            name, first -> GaugeSnapshot.builder().name(PREFIX + name))
                    .dataPoint(new GaugeSnapshot.GaugeDataPointSnapshot(value, labels, null));
            each(status.getGaugesMap(), gauge);
            each(status.getLatenciesMap(), (name, latency) -> {
                summaries
                        .computeIfAbsent(
                                name, first -> SummarySnapshot.builder().name(PREFIX + name))
                        .dataPoint(SummarySnapshot.SummaryDataPointSnapshot.builder()
                                .labels(labels)
                                .count(latency.getCount())
                                .sum(latency.getSumNanos() / 1e9)
                                .build());
                gauge.accept(name + "_max", latency.getMaxNanos() / 1e9);
            });
            Map<String, Long> drops = status.getDroppedCount() > 0 ? status.getDroppedMap() : Map.of("batches", 0L);
            drops.entrySet().stream()
                    .limit(MAX_METRICS_OF_A_KIND)
                    .forEach(drop -> dropped.dataPoint(counter(labels.add("kind", drop.getKey()), drop.getValue())));
            exported.dataPoint(counter(labels, status.getExportBytes()));
        });
        gauges.keySet().removeAll(summaries.keySet());
        MetricSnapshots.Builder all =
                MetricSnapshots.builder().metricSnapshot(dropped.build()).metricSnapshot(exported.build());
        gauges.values().forEach(family -> all.metricSnapshot(family.build()));
        summaries.values().forEach(family -> all.metricSnapshot(family.build()));
        return all.build();
    }

    private static <T> void each(Map<String, T> metrics, BiConsumer<String, T> action) {
        metrics.entrySet().stream()
                .filter(metric -> NAME.matcher(metric.getKey()).matches())
                .limit(MAX_METRICS_OF_A_KIND)
                .forEach(metric -> action.accept(metric.getKey(), metric.getValue()));
    }

    static CounterSnapshot.CounterDataPointSnapshot counter(Labels labels, long value) {
        return CounterSnapshot.CounterDataPointSnapshot.builder()
                .labels(labels)
                .value((double) Math.max(0, value))
                .build();
    }
}
