package dev.dwell.e2e.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Programs;
import dev.dwell.e2e.kit.Result;
import dev.dwell.e2e.kit.Scratch;
import dev.dwell.e2e.kit.Server;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** OpenSearch 2 as its own script starts it: with a security manager, a policy of its own and a seccomp filter. */
@FullCheck
class OpenSearchNodeTest {
    private static final int SEARCHES = 200;
    private static final String STARTED = "HttpServerTransport.* publish_address \\{([\\d.:]+)}(?s:.*)] started";

    @TempDir
    Path data;

    @Test
    void itsRequestsAndTheirCpuReachTheServer() throws IOException {
        assumeTrue(Jdk.current().feature() < 24, "it has no security manager");
        try (Scratch home = new Scratch();
                Server server = Server.start(data);
                Service node = new Service(start(home, server), STARTED)) {
            node.send("PUT /shop");
            for (int i = 0; i < SEARCHES; i++) {
                node.send("GET /shop/_search");
            }
            // Before the end, when the kernel forgets the pool's threads.
            await().atMost(Child.PATIENCE)
                    .untilAsserted(() -> assertThat(
                                    ask(server, "use", "--limit", "0").path("pools"))
                            .filteredOn(pool -> pool.path("name").asText().equals("opensearch[node][search][T#N]"))
                            .singleElement()
                            .satisfies(pool -> assertThat(pool.path("cpus").asDouble())
                                    .as("%s", pool)
                                    .isPositive()));
            Result result = node.process().finish();

            assertThat(result.out() + result.err()).doesNotContain("dwell: ", "AccessControlException");
            assertThat(ask(server, "endpoints").path("endpoints"))
                    .extracting(each -> each.path("name").asText() + " " + each.path("count"))
                    .containsExactlyInAnyOrder("PUT /shop 1", "GET /shop/_search " + SEARCHES);
            JsonNode searching = ask(server, "share", "org.opensearch.search", "--request", "GET /shop/_search");
            assertThat(searching.path("weight").asDouble()).isPositive();
        }
    }

    private static JsonNode ask(Server server, String... question) {
        return Cli.json(Stream.concat(Stream.of(question), Stream.of("--server", server.url(), "--service", "search"))
                .toArray());
    }

    private static Child start(Scratch home, Server server) throws IOException {
        Path root = home.resolve("");
        FileUtils.copyDirectory(Product.built("testing/e2e/target/opensearch").toFile(), root.toFile());
        Path agent = Files.copy(Product.agentJar(), home.resolve("dwell-agent.jar"));
        Programs.giveToOrdinaryUser(root);
        ProcessBuilder node = new ProcessBuilder(Programs.untilInputEnds(
                "TERM",
                Programs.asOrdinaryUser(List.of(
                        "bash",
                        root.resolve("bin/opensearch").toString(),
                        "-Enode.name=node",
                        "-Enetwork.host=127.0.0.1",
                        "-Ehttp.port=0",
                        "-Etransport.port=0",
                        "-Ediscovery.type=single-node",
                        "-Ecluster.routing.allocation.disk.threshold_enabled=false"))));
        Files.writeString(
                home.resolve("config/jvm.options.d/dwell.options"),
                "-javaagent:%s=server=%s,service=search,exit.wait=1m%n".formatted(agent, server.url()));
        node.environment().put("OPENSEARCH_JAVA_HOME", Jdk.current().home().toString());
        return Child.start(node.directory(root.toFile()));
    }
}
