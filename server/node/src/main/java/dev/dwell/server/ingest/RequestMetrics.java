package dev.dwell.server.ingest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.dwell.core.call.CallTotal;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.slow.Part;
import dev.dwell.core.slow.SlowSummary;
import dev.dwell.core.source.Interval;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Clock;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** The services' own figures, from the batches that this node stores, as Prometheus metrics. */
public final class RequestMetrics implements MultiCollector {
    private static final double[] BOUNDS = {
        0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, Double.POSITIVE_INFINITY
    };

    private static final int MAX_SERVICES = 500;
    /** Further endpoints of a service, or of all, count as {@code [other]}. */
    private static final int MAX_ENDPOINTS_OF_A_SERVICE = 50;

    private static final int MAX_ENDPOINTS = 2_000;
    /** What has had no request for this long is forgotten, and an older batch is not counted. */
    private static final long FORGET_MS = 3_600_000;

    private final Clock clock;
    private final Map<String, Service> services = new TreeMap<>();
    /** A request that spans batches is in each of them. */
    private final Cache<String, Boolean> counted =
            Caffeine.newBuilder().maximumSize(100_000).build();

    private int endpoints;

    private static final class Service {
        final Map<String, Endpoint> endpoints = new TreeMap<>();
        final Map<String, Long> slowByCause = new TreeMap<>();
        long seenMs;
    }

    private static final class Endpoint {
        final long[] buckets = new long[BOUNDS.length];
        double seconds;
        long errors;
        long seenMs;
    }

    public RequestMetrics(Clock clock) {
        this.clock = clock;
    }

    /** For an interval that has not been stored before. */
    synchronized void add(Interval interval) {
        long now = clock.millis();
        if ((interval.agent() == null && interval.requests().isEmpty())
                || interval.endMs() < now - FORGET_MS
                || (services.size() >= MAX_SERVICES && !services.containsKey(interval.service()))) {
            return;
        }
        Service service = services.computeIfAbsent(interval.service(), name -> new Service());
        service.seenMs = now;
        for (RequestStats stats : interval.requests()) {
            boolean room = service.endpoints.size() < MAX_ENDPOINTS_OF_A_SERVICE && endpoints < MAX_ENDPOINTS;
            Endpoint endpoint = service.endpoints.computeIfAbsent(
                    room || service.endpoints.containsKey(stats.name()) ? stats.name() : CallTotal.OTHER, name -> {
                        endpoints++;
                        return new Endpoint();
                    });
            stats.latencies().forEach((nanos, count) -> {
                int found = Arrays.binarySearch(BOUNDS, nanos / 1e9);
                endpoint.buckets[found < 0 ? -found - 1 : found] += Math.max(0, count);
            });
            endpoint.seconds += stats.totalNanos() / 1e9;
            endpoint.errors += stats.errors() == null ? 0 : Math.max(0, stats.errors());
            endpoint.seenMs = now;
        }
        for (SlowSummary request : interval.slow()) {
            if (!request.tail() && counted.asMap().putIfAbsent(request.id(), true) == null) {
                service.slowByCause.merge(request.cause(), 1L, Long::sum);
            }
        }
    }

    @Override
    public synchronized MetricSnapshots collect() {
        long oldest = clock.millis() - FORGET_MS;
        services.values().removeIf(service -> service.seenMs < oldest);
        services.values().forEach(service -> service.endpoints.values().removeIf(endpoint -> endpoint.seenMs < oldest));
        endpoints = services.values().stream()
                .mapToInt(service -> service.endpoints.size())
                .sum();

        HistogramSnapshot.Builder durations = HistogramSnapshot.builder()
                .name("dwell_request_duration_seconds")
                .help("The latency of the requests that ended.");
        CounterSnapshot.Builder errors =
                CounterSnapshot.builder().name("dwell_request_errors").help("The requests that failed.");
        CounterSnapshot.Builder slow = CounterSnapshot.builder()
                .name("dwell_slow_requests")
                .help("The slow requests that were kept, by cause.");
        services.forEach((name, service) -> {
            service.endpoints.forEach((endpointName, endpoint) -> {
                Labels labels = Labels.of("service", name, "endpoint", endpointName);
                durations.dataPoint(HistogramSnapshot.HistogramDataPointSnapshot.builder()
                        .labels(labels)
                        .classicHistogramBuckets(ClassicHistogramBuckets.of(BOUNDS, endpoint.buckets))
                        .sum(endpoint.seconds)
                        .build());
                errors.dataPoint(AgentMetrics.counter(labels, endpoint.errors));
            });
            // Every cause starts at 0, so that Prometheus sees its first request as an increase.
            for (Part cause : Part.values()) {
                slow.dataPoint(AgentMetrics.counter(
                        Labels.of("service", name, "cause", cause.key()),
                        service.slowByCause.getOrDefault(cause.key(), 0L)));
            }
        });
        return MetricSnapshots.of(durations.build(), errors.build(), slow.build());
    }
}
