package dev.dwell.bench.server;

import dev.dwell.clickhouse.ClickHouseSettings;
import dev.dwell.clickhouse.ClickHouseStore;
import dev.dwell.duckdb.DuckDbStore;
import dev.dwell.duckdb.EmbeddedNode;
import dev.dwell.e2e.kit.Server;
import dev.dwell.localcluster.ClickHouse;
import dev.dwell.localcluster.Daemon;
import dev.dwell.localcluster.Kafka;
import dev.dwell.server.Node;
import dev.dwell.server.ingest.Retention;
import dev.dwell.server.source.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The store under test, with the processes that it needs. */
final class Backend implements AutoCloseable {
    private static final Duration RETENTION = Duration.ofDays(14);

    private static final Duration ROLLUP_RETENTION = Duration.ofDays(90);

    private final Path folder;
    private final @Nullable ClickHouse clickHouse;
    private final @Nullable Kafka kafka;

    /** @param kind {@code embedded}, {@code clickhouse}, or {@code fleet} for Kafka too */
    Backend(String kind, Path folder) throws IOException, InterruptedException {
        if (!List.of("embedded", "clickhouse", "fleet").contains(kind)) {
            throw new IllegalArgumentException("the store must be embedded, clickhouse or fleet");
        }
        this.folder = folder;
        clickHouse = kind.equals("embedded") ? null : new ClickHouse(folder.resolve("clickhouse"));
        kafka = kind.equals("fleet") ? new Kafka(folder.resolve("kafka")) : null;
        if (clickHouse != null) {
            clickHouse.start();
        }
        if (kafka != null) {
            kafka.start();
        }
    }

    /** In this JVM. */
    Stores open(Node owner) {
        Clock clock = Clock.systemUTC();
        if (clickHouse == null) {
            return EmbeddedNode.open(
                    owner,
                    folder.resolve("data"),
                    new DuckDbStore.Limits(RETENTION, Long.MAX_VALUE),
                    ROLLUP_RETENTION,
                    clock);
        }
        ClickHouseSettings settings = ClickHouseSettings.of(List.of(clickHouse.url()), Map.of());
        return owner.stores(
                ClickHouseStore.raw(settings, RETENTION, clock),
                ClickHouseStore.rollups(settings, ROLLUP_RETENTION, clock),
                ROLLUP_RETENTION);
    }

    static Node node() {
        return new Node(new Retention(RETENTION, Clock.systemUTC()), false);
    }

    /** The packaged product, at its default settings. */
    Server serve(Path launcher) {
        List<String> options = new ArrayList<>();
        if (clickHouse != null) {
            options.addAll(List.of("--clickhouse", clickHouse.url()));
        }
        if (kafka != null) {
            options.addAll(List.of("--kafka", kafka.address()));
        }
        return Server.startWith(launcher, folder.resolve("data"), options.toArray());
    }

    /** No server may be running. */
    long storedBytes() {
        try (Node node = node()) {
            return open(node).raw().storedBytes();
        }
    }

    @Override
    public void close() {
        Stream.of(kafka, clickHouse).filter(Objects::nonNull).forEach(Daemon::close);
    }
}
