package dev.dwell.duckdb;

import dev.dwell.server.Node;
import dev.dwell.server.ingest.Retention;
import dev.dwell.server.ingest.StoreIntake;
import dev.dwell.server.store.Store;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;

/** A node that does everything, on the embedded store. */
public final class EmbeddedNode {
    /** An agent waits for its answer at exit, and waiting costs an idle server nothing. */
    private static final Duration PACE = Duration.ofMillis(100);

    private static final int GROUP = 64;

    private EmbeddedNode() {}

    public static Node start(Path data, DuckDbStore.Limits limits, Clock clock, boolean showsFiles) {
        Node node = new Node(new Retention(limits.retention(), clock), showsFiles);
        Store store = node.store(new DuckDbStore(data, limits, clock));
        node.ingestInto(new StoreIntake(store, PACE, GROUP, node.metrics()));
        node.answerFrom(store);
        return node;
    }
}
