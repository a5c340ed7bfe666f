package dev.dwell.e2e.project;

import static dev.dwell.server.TestClient.pairs;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.agent.KnownWork;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Server;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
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

    @Test
    void aFileOpensWhole() {
        assertWhole(command -> Cli.json(command, RELEASED.resolve("known.dwell")));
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
