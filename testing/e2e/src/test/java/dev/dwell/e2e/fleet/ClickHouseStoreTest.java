package dev.dwell.e2e.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.linecorp.armeria.client.WebClient;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import dev.dwell.clickhouse.ClickHouseSettings;
import dev.dwell.clickhouse.ClickHouseStore;
import dev.dwell.core.report.Top;
import dev.dwell.e2e.kit.Child;
import dev.dwell.localcluster.ClickHouse;
import dev.dwell.server.Node;
import dev.dwell.server.TestBatch;
import dev.dwell.server.ingest.StoreIntake;
import dev.dwell.server.query.Answers;
import dev.dwell.server.source.Compactor;
import dev.dwell.server.source.StoreContract;
import dev.dwell.server.source.Stores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClickHouseStoreTest extends StoreContract {
    private ClickHouse server;

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        RealServers.require();
        server = new ClickHouse(folder);
        server.start();
    }

    @AfterAll
    void stop() {
        closeStores();
        Optional.ofNullable(server).ifPresent(ClickHouse::close);
    }

    @Override
    protected Stores open(Node owner) {
        return open(owner, "dwell", ClickHouse.PASSWORD, RETENTION.length());
    }

    private Stores open(Node owner, String database, String password, Duration retention) {
        ClickHouseSettings settings = ClickHouseSettings.of(
                List.of(server.url()), Map.of("database", database, "user", ClickHouse.USER, "password", password));
        return owner.stores(
                ClickHouseStore.raw(settings, retention, RETENTION.clock()),
                ClickHouseStore.rollups(settings, ROLLUP_RETENTION, RETENTION.clock()),
                ROLLUP_RETENTION);
    }

    private static Node node() {
        return new Node(RETENTION, false);
    }

    private String sql(String statement) {
        AggregatedHttpResponse response = WebClient.builder(server.url().replace("http:", "h1c:"))
                .responseTimeout(Child.PATIENCE)
                .build()
                .blocking()
                .post("/", statement);
        assertThat(response.status().code()).as(response.contentUtf8()).isEqualTo(200);
        return response.contentUtf8().strip();
    }

    private static void put(Stores store, TestBatch batch) {
        try (StoreIntake intake = new StoreIntake(store.raw(), Duration.ZERO, 200, new Node(RETENTION, false))) {
            intake.storeAll(List.of(batch.bytes()));
        }
    }

    private static long total(Stores store) {
        return ((Top) new Answers(store, true).answer("top", Map.of("service", List.of("shop"))))
                .total()
                .longValue();
    }

    @Test
    void rowsOfUnfinishedAndOfRacingAttemptsAreNotCounted() {
        TestBatch batch = new TestBatch("shop", "a", 1, System.currentTimeMillis()).cpu("m.A.x", 42);
        try (Node node = node()) {
            Stores store = open(node, "attempts", ClickHouse.PASSWORD, RETENTION.length());
            put(store, batch);
            sql("CREATE TABLE attempts.first ENGINE = Memory AS SELECT * FROM attempts.intervals");
            sql("TRUNCATE TABLE attempts.intervals");
            assertThat(total(store)).as("a writer died before its last insert").isZero();

            put(store, batch);
            assertThat(total(store)).as("its successor wrote the batch again").isEqualTo(42);

            sql("INSERT INTO attempts.intervals SELECT * FROM attempts.first");
            assertThat(sql("SELECT sum(weight) FROM attempts.samples")).isEqualTo("84");
            assertThat(total(store)).as("the first was not dead after all").isEqualTo(42);
        }
    }

    @Test
    void rollupsOfUnfinishedAndOfRacingCompactorsAreNotCounted() {
        try (Node node = node()) {
            Stores stores = open(node, "compacting", ClickHouse.PASSWORD, RETENTION.length());
            Compactor compactor = node.own(new Compactor(stores));
            put(
                    stores,
                    new TestBatch("shop", "a", 1, (System.currentTimeMillis() / 3_600_000 - 5) * 3_600_000)
                            .cpu("m.A.x", 42));
            assertThat(compactor.run()).isEqualTo(1);
            sql("CREATE TABLE compacting.first ENGINE = Memory AS SELECT * FROM compacting.rollup_intervals");
            sql("TRUNCATE TABLE compacting.rollup_intervals");
            assertThat(total(stores))
                    .as("a compactor died before its last insert")
                    .isEqualTo(42);

            assertThat(compactor.run()).isEqualTo(1);
            sql("INSERT INTO compacting.rollup_intervals SELECT * FROM compacting.first");
            sql("TRUNCATE TABLE compacting.samples");
            assertThat(sql("SELECT sum(weight) FROM compacting.rollup_samples")).isEqualTo("84");
            assertThat(total(stores)).as("the first was not dead after all").isEqualTo(42);
        }
    }

    @Test
    void aShorterRetentionDeletesWhatIsOlder() {
        try (Node node = node()) {
            Stores store = open(node, "aging", ClickHouse.PASSWORD, RETENTION.length());
            put(
                    store,
                    new TestBatch(
                                    "shop",
                                    "a",
                                    1,
                                    System.currentTimeMillis()
                                            - Duration.ofDays(10).toMillis())
                            .cpu("m.A.x", 1));
            put(store, new TestBatch("shop", "a", 2, System.currentTimeMillis()).cpu("m.A.x", 10));
        }
        try (Node node = node()) {
            Stores store = open(node, "aging", ClickHouse.PASSWORD, Duration.ofDays(2));
            await().atMost(Child.PATIENCE)
                    .until(() -> sql("SELECT sum(weight) FROM aging.samples").equals("10"));
            assertThat(total(store)).isEqualTo(10);
        }
    }

    @Test
    void aWrongPasswordAndANewerSchemaAreNamed() {
        assertThatThrownBy(() -> open(node(), "dwell", "s3cret", RETENTION.length()))
                .hasMessageContaining("Authentication failed")
                .hasMessageNotContaining("s3cret");

        try (Node node = node()) {
            open(node, "newer", ClickHouse.PASSWORD, RETENTION.length());
        }
        sql("INSERT INTO newer.schema_version SELECT 1000");
        assertThatThrownBy(() -> open(node(), "newer", ClickHouse.PASSWORD, RETENTION.length()))
                .hasMessageContaining("newer version of Dwell");
    }
}
