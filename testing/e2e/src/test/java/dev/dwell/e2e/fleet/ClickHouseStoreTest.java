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
import dev.dwell.server.TestBatch;
import dev.dwell.server.ingest.StoreIntake;
import dev.dwell.server.query.Answers;
import dev.dwell.server.store.Store;
import dev.dwell.server.store.StoreContract;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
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
        closeStore();
        Optional.ofNullable(server).ifPresent(ClickHouse::close);
    }

    @Override
    protected Store open() {
        return open("dwell", ClickHouse.PASSWORD, RETENTION.length());
    }

    private Store open(String database, String password, Duration retention) {
        Map<String, String> options = Map.of("database", database, "user", ClickHouse.USER, "password", password);
        return new ClickHouseStore(ClickHouseSettings.of(List.of(server.url()), options), retention, RETENTION.clock());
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

    private static void put(Store store, TestBatch batch) {
        try (StoreIntake intake = new StoreIntake(store, Duration.ZERO, 200, new SimpleMeterRegistry())) {
            intake.storeAll(List.of(batch.bytes()));
        }
    }

    private static long total(Store store) {
        return ((Top) new Answers(store, RETENTION, true).answer("top", Map.of("service", List.of("shop"))))
                .total()
                .longValue();
    }

    @Test
    void rowsOfUnfinishedAndOfRacingAttemptsAreNotCounted() {
        TestBatch batch = new TestBatch("shop", "a", 1, System.currentTimeMillis()).cpu("m.A.x", 42);
        try (Store store = open("attempts", ClickHouse.PASSWORD, RETENTION.length())) {
            put(store, batch);
            sql("CREATE TABLE attempts.first ENGINE = Memory AS SELECT * FROM attempts.batches");
            sql("TRUNCATE TABLE attempts.batches");
            assertThat(total(store)).as("a writer died before its last insert").isZero();

            put(store, batch);
            assertThat(total(store)).as("its successor wrote the batch again").isEqualTo(42);

            sql("INSERT INTO attempts.batches SELECT * FROM attempts.first");
            assertThat(sql("SELECT sum(weight) FROM attempts.samples")).isEqualTo("84");
            assertThat(total(store)).as("the first was not dead after all").isEqualTo(42);
        }
    }

    @Test
    void aShorterRetentionDeletesWhatIsOlder() {
        try (Store store = open("aging", ClickHouse.PASSWORD, RETENTION.length())) {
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
        try (Store store = open("aging", ClickHouse.PASSWORD, Duration.ofDays(2))) {
            await().atMost(Child.PATIENCE)
                    .until(() -> sql("SELECT sum(weight) FROM aging.samples").equals("10"));
            assertThat(total(store)).isEqualTo(10);
        }
    }

    @Test
    void aWrongPasswordAndANewerSchemaAreNamed() {
        assertThatThrownBy(() -> open("dwell", "s3cret", RETENTION.length()))
                .hasMessageContaining("Authentication failed")
                .hasMessageNotContaining("s3cret");

        open("newer", ClickHouse.PASSWORD, RETENTION.length()).close();
        sql("INSERT INTO newer.schema_version SELECT 1000");
        assertThatThrownBy(() -> open("newer", ClickHouse.PASSWORD, RETENTION.length()))
                .hasMessageContaining("newer version of Dwell");
    }
}
