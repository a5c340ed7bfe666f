package dev.dwell.e2e.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Server;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Five JVMs of each of two versions. A request takes about 10 ms of CPU in version 1, and 20 ms in version 2. */
class CompareOnServerTest {
    private static Server server;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = Server.start(data);
        TestClient client = new TestClient(server.url());
        for (int version = 1; version <= 2; version++) {
            for (int jvm = 0; jvm < 5; jvm++) {
                TestBatch batch = new TestBatch("shop", version + "-" + jvm, 1, System.currentTimeMillis() - 60_000)
                        .label("version", String.valueOf(version))
                        .requests("GET /", 100)
                        .with(whole -> whole.setAgent(AgentStatus.newBuilder().addAppPackages("org.apache.shop")));
                for (int method = 0; method < 1000; method++) {
                    batch.cpu(
                            "org.apache.shop.Cart.total;java.util.Maps.get" + method,
                            version * TestBatch.MILLI + (jvm - 2) * 1000L);
                }
                client.push(batch.bytes());
            }
        }
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static Object[] on(String command, Object... more) {
        return Stream.concat(Stream.of(command, "--server", server.url(), "--service", "shop"), Stream.of(more))
                .toArray();
    }

    @Test
    void diffComparesTwoLabelsPerRequestByTheApplicationsOwnPackages() {
        JsonNode diff = Cli.json(on("diff", "--label", "version=2", "--base-label", "version=1", "--by", "app"));

        assertThat(diff.get("per").asText()).isEqualTo("operation");
        assertThat(diff.get("before").asDouble()).isEqualTo(10e6);
        assertThat(diff.get("after").asDouble()).isEqualTo(20e6);
        assertThat(diff.findValuesAsText("name")).allMatch(name -> name.startsWith("org.apache.shop.Cart.total"));
    }

    @Test
    void gateTakesEachJvmForOneRun() {
        assertThat(Cli.run(on("gate", "--label", "version=2", "--base-label", "version=1"))
                        .status())
                .isEqualTo(1);
        Cli.run(on("gate", "--label", "version=1", "--base-label", "version=2")).orFail();
    }

    @Test
    void aSideThatIsMissingOrEmptyIsRefused() {
        assertThat(Cli.run(on("diff")).err()).contains("say what to compare with");
        assertThat(Cli.run(on("diff", "--base-label", "version=0")).err()).contains("earlier side has no cpu samples");
        assertThat(Cli.run(on("gate", "--base-service", "none")).err()).contains("no agent of none sent samples");
    }
}
