package dev.dwell.e2e.project;

import static dev.dwell.server.TestClient.pairs;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.linecorp.armeria.client.WebClient;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import com.linecorp.armeria.common.MediaType;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.agent.KnownWork;
import dev.dwell.e2e.fleet.RealServers;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Release;
import dev.dwell.e2e.kit.Server;
import dev.dwell.localcluster.ClickHouse;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the agent and the server of commit 4754716 wrote for one run of {@link KnownWork}. The figures are that commit's. */
class ReleasedDataTest {
    private static final Path RELEASED = Product.root().resolve("testing/e2e/src/test/resources/released");

    private static void assertWhole(Function<String, JsonNode> command) {
        JsonNode top = command.apply("top");
        assertThat(top.get("total").asLong()).isEqualTo(2_250_000_000L);
        assertThat(pairs(top.get("frames"), "name", "self")).startsWith("dev.dwell.e2e.agent.Work.spin=1980000000");
        assertThat(pairs(command.apply("endpoints").get("endpoints"), "name", "count"))
                .containsExactlyInAnyOrder("GET /fast=200", "GET /slow=3");
        assertThat(pairs(command.apply("slow").get("requests"), "cause", "culprit"))
                .hasSize(3)
                .containsOnly("wait=dev.dwell.e2e.agent.KnownWork.waitForNothing");
    }

    private static String sql(ClickHouse database, String statement, byte[] rows) {
        AggregatedHttpResponse response = WebClient.of(database.url().replace("http:", "h1c:"))
                .blocking()
                .prepare()
                .post("/")
                .queryParam("query", statement)
                .content(MediaType.OCTET_STREAM, rows)
                .execute();
        assertThat(response.status().code()).as(response.contentUtf8()).isEqualTo(200);
        return response.contentUtf8().strip();
    }

    @Test
    void aFileOpensWhole() {
        assertWhole(command -> Cli.json(command, RELEASED.resolve("known.dwell")));
    }

    @Test
    void clickHouseRowsOpenWholeEvenIfTheirUpgradeIsCutShort(@TempDir Path folder) throws Exception {
        RealServers.require();
        try (ClickHouse database = new ClickHouse(folder.resolve("clickhouse"))) {
            database.start();
            byte[] none = {};
            sql(database, "CREATE DATABASE dwell", none);
            try (ZipFile dump = new ZipFile(RELEASED.resolve("clickhouse.zip").toFile())) {
                // Each table's definition, and then its rows.
                for (ZipEntry entry : Collections.list(dump.entries())) {
                    byte[] content = dump.getInputStream(entry).readAllBytes();
                    boolean rows = entry.getName().endsWith(".native");
                    sql(
                            database,
                            rows
                                    ? "INSERT INTO dwell." + entry.getName().replace(".native", " FORMAT Native")
                                    : new String(content, UTF_8),
                            rows ? content : none);
                }
            }
            String before = sql(database, "SELECT sum(cityHash64(*)) FROM dwell.batches", none);
            for (int start = 0; start < 2; start++) {
                try (Server server = Server.start(
                        folder.resolve("unused"), "--retention", "10000d", "--clickhouse", database.url())) {
                    assertWhole(command -> Cli.json(
                            command, "--server", server.url(), "--service", "known", "--from", "2026-12-01T00:00:00Z"));
                }
                // What a node leaves that is killed before the upgrade's last insert.
                sql(database, "TRUNCATE TABLE dwell.intervals", none);
            }
            assertThat(sql(database, "SELECT sum(cityHash64(*)) FROM dwell.batches", none))
                    .isEqualTo(before);
        }
    }

    @Test
    @FullCheck
    void theReleasedAgentAndCommandLineWorkWithThisServer(@TempDir Path data) {
        try (Server server = Server.start(data)) {
            Jvm.on(Jdk.current())
                    .options(
                            "-javaagent:" + Release.agentJar(),
                            "-Ddwell.server=" + server.url(),
                            "-Ddwell.service=known",
                            "-Ddwell.exit.wait=1m")
                    .run(KnownWork.class);
            Function<String, JsonNode> released = command -> Child.start(List.of(
                            Release.launcher().toString(),
                            command,
                            "--json",
                            "--server",
                            server.url(),
                            "--service",
                            "known"))
                    .finish()
                    .json();
            assertThat(released.apply("top").at("/frames/0/name").asText()).isEqualTo("dev.dwell.e2e.agent.Work.spin");
            assertThat(pairs(server.api("endpoints?service=known").get("endpoints"), "name", "count"))
                    .containsExactlyInAnyOrder("GET /fast=200", "GET /slow=3");
            assertThat(released.apply("slow").get("requests").findValuesAsText("culprit"))
                    .contains("dev.dwell.e2e.agent.KnownWork.waitForNothing");
            assertThat(released.apply("summary").get("types").findValuesAsText("type"))
                    .contains("cpu");
            assertThat(released.apply("use").get("resources")).isNotEmpty();
        }
    }

    @Test
    void aDataFolderOpensWholeAndTakesNewBatches(@TempDir Path data) throws IOException {
        FileUtils.copyDirectory(RELEASED.resolve("data").toFile(), data.toFile());

        try (Server server = Server.start(data, "--retention", "10000d")) {
            assertWhole(command -> Cli.json(
                    command, "--server", server.url(), "--service", "known", "--from", "2026-12-01T00:00:00Z"));

            long start = 1_798_520_600_000L;
            new TestClient(server.url())
                    .push(new TestBatch("known", "later", 1, start)
                            .cpu("m.A.x", 7)
                            .bytes());
            assertThat(server.api("top?service=known&from=1&to=" + (start + 1))
                            .get("total")
                            .asLong())
                    .isEqualTo(2_250_000_007L);
        }
    }
}
