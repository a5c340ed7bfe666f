package dev.dwell.duckdb;

import dev.dwell.core.BadInputException;
import dev.dwell.server.Node;
import dev.dwell.server.ingest.Retention;
import dev.dwell.server.ingest.StoreIntake;
import dev.dwell.server.shared.EntryFile;
import dev.dwell.server.source.Stores;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;

/** A node that does everything, on the embedded store. */
public final class EmbeddedNode {
    /** An agent waits for its answer at exit, and waiting costs an idle server nothing. */
    private static final Duration PACE = Duration.ofMillis(100);

    /** A busy JVM's batch takes about a megabyte, decoded. The queue keeps the decoders at work while the writer sorts. */
    private static final int GROUP =
            (int) Math.max(16, Math.min(256, Runtime.getRuntime().maxMemory() >> 23));

    /** Rollups may take one part in this many of the disk's limit. Raw rows have all that rollups leave. */
    private static final int ROLLUP_SHARE = 4;

    private EmbeddedNode() {}

    public static Node start(
            Path data, DuckDbStore.Limits limits, Duration rollupRetention, Clock clock, boolean showsFiles) {
        Node node = new Node(new Retention(limits.retention(), clock), showsFiles);
        Stores stores = open(node, data, limits, rollupRetention, clock);
        try {
            node.shareThrough(new EntryFile(data.resolve("shared.json")), null);
        } catch (BadInputException e) {
            node.close();
            throw e;
        }
        node.ingestInto(new StoreIntake(stores.raw(), PACE, GROUP, node));
        node.answerFrom(stores);
        if (!showsFiles) {
            node.compact(stores);
        }
        return node;
    }

    /** The node closes them. */
    public static Stores open(Node node, Path data, DuckDbStore.Limits limits, Duration rollupRetention, Clock clock) {
        DuckDbStore raw = new DuckDbStore(data, limits, clock);
        try {
            DuckDbStore rollups = new DuckDbStore(
                    data.resolve("rollups"),
                    new DuckDbStore.Limits(rollupRetention, limits.maxBytes() / ROLLUP_SHARE),
                    clock,
                    Runtime.getRuntime().availableProcessors());
            raw.leaveRoomFor(rollups::storedBytes);
            return node.stores(raw, rollups, rollupRetention);
        } catch (RuntimeException e) {
            raw.close();
            throw e;
        }
    }
}
