package dev.dwell.server.http;

import com.linecorp.armeria.common.AggregatedHttpResponse;
import dev.dwell.duckdb.DuckDbStore;
import dev.dwell.duckdb.EmbeddedNode;
import dev.dwell.server.Node;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;

/** A server in this JVM, on a free loopback port. */
final class RunningServer implements AutoCloseable {
    final Node node;
    final DwellServer server;
    final TestClient client;

    RunningServer(Node node, Tokens tokens) {
        this.node = node;
        server = new DwellServer(
                new Listener(InetAddress.getLoopbackAddress(), 0, tokens, null), node, "test", Links.NONE);
        client = new TestClient(server.url());
    }

    static RunningServer embedded(Path data, Tokens tokens) {
        return new RunningServer(
                EmbeddedNode.start(
                        data,
                        new DuckDbStore.Limits(Duration.ofDays(14), Long.MAX_VALUE),
                        Duration.ofDays(90),
                        Clock.systemUTC(),
                        false),
                tokens);
    }

    static TestBatch batch(String service) {
        return new TestBatch(service, service + "-1", 1, System.currentTimeMillis() - 60_000).cpu("m.A.main;m.A.x", 42);
    }

    static String error(AggregatedHttpResponse response) {
        return response.status().code() + " "
                + TestClient.json(response.content().array()).get("error").asText();
    }

    @Override
    public void close() {
        server.close();
        node.close();
    }
}
