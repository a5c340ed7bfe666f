package dev.dwell.server;

import dev.dwell.server.duckdb.DuckDbStore;
import dev.dwell.server.ingest.AgentMetrics;
import dev.dwell.server.ingest.Ingest;
import dev.dwell.server.ingest.Intake;
import dev.dwell.server.ingest.Retention;
import dev.dwell.server.ingest.StoreIntake;
import dev.dwell.server.query.Answers;
import dev.dwell.server.store.Store;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.time.Clock;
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

    /** An agent waits for its answer at exit, and waiting costs an idle server nothing. */
    private static final Duration EMBEDDED_PACE = Duration.ofMillis(100);

    private static final int EMBEDDED_GROUP = 64;

    private final Retention retention;
    private final PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final AgentMetrics agents = new AgentMetrics();
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final List<Runnable> checks = new ArrayList<>();
    private @Nullable Ingest ingest;
    private @Nullable Answers answers;
    private boolean showsFiles;

    public Node(Retention retention) {
        this.retention = retention;
    }

    /**
     * A node that does everything, on the embedded store.
     *
     * @param files it is for looking at files, so a query's range is by default all of the data
     */
    public static Node embedded(Path data, DuckDbStore.Limits limits, Clock clock, boolean files) {
        Node node = new Node(new Retention(limits.retention(), clock));
        node.showsFiles = files;
        Store store = node.store(new DuckDbStore(data, limits, clock));
        node.ingestInto(new StoreIntake(store, EMBEDDED_PACE, EMBEDDED_GROUP, node.metrics));
        node.answerFrom(store);
        return node;
    }

    /** Has a part closed with the node. */
    public <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    /** Owns a store, and reports its size. */
    public Store store(Store store) {
        Gauge.builder("dwell.server.stored.bytes", store::storedBytes).register(metrics);
        return own(store);
    }

    /** @param check throws while the node cannot do its work */
    public void require(Runnable check) {
        checks.add(check);
    }

    public void ingestInto(Intake intake) {
        require(own(intake)::check);
        ingest = own(new Ingest(intake, retention, agents, metrics));
    }

    public void answerFrom(Store store) {
        answers = new Answers(store, retention, showsFiles);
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
        return metrics.scrape() + agents.scrape();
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
