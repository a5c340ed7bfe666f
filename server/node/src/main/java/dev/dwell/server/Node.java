package dev.dwell.server;

import dev.dwell.server.ingest.AgentMetrics;
import dev.dwell.server.ingest.Ingest;
import dev.dwell.server.ingest.Intake;
import dev.dwell.server.ingest.RequestMetrics;
import dev.dwell.server.ingest.Retention;
import dev.dwell.server.query.Answers;
import dev.dwell.server.query.FindingMetrics;
import dev.dwell.server.shared.AgentSettings;
import dev.dwell.server.shared.EntryStore;
import dev.dwell.server.shared.SharedState;
import dev.dwell.server.source.Compactor;
import dev.dwell.server.source.Stores;
import dev.dwell.server.store.Store;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts that one process runs, put together role by role. Closing it closes them, the last added first. */
public final class Node implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);

    private final Retention retention;
    private final PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final AgentMetrics agents = new AgentMetrics();
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final List<Runnable> checks = new ArrayList<>();
    private @Nullable Ingest ingest;
    private @Nullable Answers answers;
    private final boolean showsFiles;
    private final SharedState shared;
    private final RequestMetrics requests;

    /** @param showsFiles it is for looking at files, so a query's range is by default all of the data */
    public Node(Retention retention, boolean showsFiles) {
        this.retention = retention;
        this.showsFiles = showsFiles;
        shared = new SharedState(retention.clock());
        requests = new RequestMetrics(retention.clock());
        metrics.getPrometheusRegistry().register(requests);
    }

    /** Has a part closed with the node. */
    public <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    /** Owns both stores, and reports their size. */
    public Stores stores(Store raw, Store rollups, Duration rollupRetention) {
        Gauge.builder("dwell.server.stored.bytes", () -> raw.storedBytes() + rollups.storedBytes())
                .register(metrics);
        metrics.getPrometheusRegistry().register(agents);
        return new Stores(own(raw), retention, own(rollups), new Retention(rollupRetention, retention.clock()));
    }

    /** @param check throws while the node cannot do its work */
    public void require(Runnable check) {
        checks.add(check);
    }

    public void ingestInto(Intake intake) {
        require(own(intake)::check);
        ingest = own(new Ingest(intake, retention, agents, new AgentSettings(shared), metrics));
    }

    public void answerFrom(Stores stores) {
        answers = new Answers(stores, showsFiles);
        metrics.getPrometheusRegistry().register(own(new FindingMetrics(stores, answers)));
    }

    /** @param copy gets every entry too, for the nodes that cannot read the store; null if there are none */
    public void shareThrough(EntryStore store, @Nullable EntryStore copy) {
        own(store);
        if (copy != null) {
            own(copy);
        }
        own(shared).keepIn(store, copy);
    }

    public SharedState shared() {
        return shared;
    }

    public RequestMetrics requestMetrics() {
        return requests;
    }

    /** Makes rollups from now on. */
    public void compact(Stores stores) {
        own(new Compactor(stores)).start();
    }

    public Optional<Ingest> ingest() {
        return Optional.ofNullable(ingest);
    }

    public Optional<Answers> answers() {
        return Optional.ofNullable(answers);
    }

    public boolean showsFiles() {
        return showsFiles;
    }

    public MeterRegistry metrics() {
        return metrics;
    }

    /** The node's metrics and its agents', in Prometheus's text format. */
    public String scrape() {
        return metrics.scrape();
    }

    /** Throws unless the node can do the work of all its roles. */
    public void check() {
        checks.forEach(Runnable::run);
    }

    @Override
    public void close() {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.warn("A part did not stop cleanly", e);
            }
        }
    }
}
