package dev.dwell.server.query;

import dev.dwell.core.answer.Report;
import dev.dwell.core.diagnose.Diagnosis;
import dev.dwell.server.source.Stores;
import dev.dwell.server.store.ServiceSpan;
import dev.dwell.server.store.Store;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Each service's findings as a Prometheus gauge. They are worked out only while somebody scrapes, and on one thread. */
public final class FindingMetrics implements MultiCollector, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FindingMetrics.class);
    private static final Duration RANGE = Duration.ofMinutes(15);
    private static final int MAX_SERVICES = 500;
    private static final long LEAST_REST_NANOS = 5_000_000_000L;
    /** After a round it rests for this many times as long as that took. */
    private static final int REST_PER_WORK = 10;
    /** How long a scrape waits for a round, before it answers with the last. */
    private static final long PATIENCE_SECONDS = 3;

    private final Stores stores;
    private final Answers answers;
    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(task -> new Thread(task, "dwell-findings"));
    private final Map<String, Set<Labels>> byService = new ConcurrentHashMap<>();
    private CompletableFuture<Long> restsUntil = CompletableFuture.completedFuture(System.nanoTime());

    public FindingMetrics(Stores stores, Answers answers) {
        this.stores = stores;
        this.answers = answers;
    }

    @Override
    public MetricSnapshots collect() {
        roundIfDue()
                .copy()
                .completeOnTimeout(0L, PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        GaugeSnapshot.Builder findings =
                GaugeSnapshot.builder().name("dwell_finding").help("1 for each finding of the last 15 minutes.");
        byService
                .values()
                .forEach(own -> own.forEach(
                        labels -> findings.dataPoint(new GaugeSnapshot.GaugeDataPointSnapshot(1, labels, null))));
        return MetricSnapshots.of(findings.build());
    }

    private synchronized CompletableFuture<Long> roundIfDue() {
        if (restsUntil.isDone() && System.nanoTime() - restsUntil.join() >= 0 && !thread.isShutdown()) {
            long start = System.nanoTime();
            restsUntil = CompletableFuture.runAsync(this::round, thread)
                    .handle((done, failure) -> System.nanoTime()
                            + Math.max(LEAST_REST_NANOS, REST_PER_WORK * (System.nanoTime() - start)));
        }
        return restsUntil;
    }

    private void round() {
        long fromMs = stores.clock().millis() - RANGE.toMillis();
        List<String> services = stores.services().stream()
                .filter(span -> span.toMs() >= fromMs)
                .map(ServiceSpan::service)
                .limit(MAX_SERVICES)
                .toList();
        byService.keySet().retainAll(services);
        for (String service : services) {
            if (thread.isShutdown()) {
                return;
            }
            try {
                Diagnosis diagnosis = (Diagnosis) answers.answer(
                        Report.FINDINGS.path(),
                        Map.of("service", List.of(service), "from", List.of(Long.toString(fromMs))));
                byService.put(
                        service,
                        diagnosis.findings().stream()
                                .map(finding -> Labels.of(
                                        "service",
                                        service,
                                        "code",
                                        finding.code(),
                                        "severity",
                                        finding.severity().name().toLowerCase(Locale.ROOT)))
                                .collect(Collectors.toSet()));
            } catch (RuntimeException e) {
                LOG.debug("The findings of a service stay as they were", e);
            }
        }
    }

    @Override
    public void close() throws InterruptedException {
        thread.shutdown();
        thread.awaitTermination(Store.QUERY_TIME.toSeconds(), TimeUnit.SECONDS);
    }
}
