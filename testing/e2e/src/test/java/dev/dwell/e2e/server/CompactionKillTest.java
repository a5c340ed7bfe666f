package dev.dwell.e2e.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.duckdb.DuckDbStore;
import dev.dwell.duckdb.EmbeddedNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Server;
import dev.dwell.server.Node;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import dev.dwell.server.ingest.Retention;
import dev.dwell.server.source.Compactor;
import dev.dwell.server.source.Stores;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@FullCheck
class CompactionKillTest {
    private static final int HOURS = 60;
    private static final long HOUR_MS = 3_600_000;

    @TempDir
    Path data;

    @Test
    void rollupsAreExactThoughTheirCompactorIsKilledAgainAndAgain() throws InterruptedException {
        long firstMs = (System.currentTimeMillis() / HOUR_MS - HOURS - 5) * HOUR_MS;
        try (Server server = Server.start(data)) {
            TestClient client = new TestClient(server.url());
            for (int hour = 0; hour < HOURS; hour++) {
                client.push(new TestBatch("shop", "a", hour + 1, firstMs + hour * HOUR_MS + 60_000)
                        .cpu("m.A.x;m.A.hour" + hour, 1000 + hour)
                        .requests("GET /", 3)
                        .bytes());
            }
        }
        Random random = new Random(1);
        for (int kill = 0; kill < 5; kill++) {
            try (Child compactor = startCompactor()) {
                compactor.awaitOutput("wrote one");
                Thread.sleep(random.nextInt(100));
                compactor.kill();
            }
        }
        try (Child compactor = startCompactor()) {
            assertThat(Integer.parseInt(
                            compactor.awaitOutput("made (\\d+) in all").group(1)))
                    .isBetween(1, HOURS - 1);
            compactor.finish().orFail();
        }

        // With this retention only the rollups answer.
        try (Server server = Server.start(data, "--retention", "1h")) {
            String range = "?service=shop&limit=100&from=" + firstMs;
            JsonNode top = server.api("top" + range);
            assertThat(top.get("total").asLong()).isEqualTo(1000L * HOURS + HOURS * (HOURS - 1) / 2);
            for (JsonNode frame : top.get("frames")) {
                String name = frame.get("name").asText();
                assertThat(frame.get("self").asLong())
                        .as(name)
                        .isEqualTo(name.equals("m.A.x") ? 0 : 1000 + Long.parseLong(name.replace("m.A.hour", "")));
            }
            assertThat(server.api("endpoints" + range).at("/endpoints/0/count").asInt())
                    .isEqualTo(3 * HOURS);
        }
    }

    private Child startCompactor() {
        return Jvm.on(Jdk.current())
                .classPath(Product.launcher().getParent().resolveSibling("lib/dwell.jar"))
                .start(Compacting.class, data);
    }

    /** Compacts a data folder at once, which a server would begin only after minutes. */
    public static final class Compacting {
        private Compacting() {}

        public static void main(String[] args) throws InterruptedException {
            Duration retention = Duration.ofDays(14);
            try (Node node = new Node(new Retention(retention, Clock.systemUTC()), false)) {
                Stores stores = EmbeddedNode.open(
                        node,
                        Path.of(args[0]),
                        new DuckDbStore.Limits(retention, Long.MAX_VALUE),
                        retention,
                        Clock.systemUTC());
                var before = stores.rollups().services();
                try (Compactor compactor = new Compactor(stores)) {
                    CompletableFuture<Integer> made = CompletableFuture.supplyAsync(compactor::run);
                    while (!made.isDone() && stores.rollups().services().equals(before)) {
                        Thread.sleep(1);
                    }
                    System.out.println("wrote one");
                    System.out.println("made " + made.join() + " in all");
                }
            }
        }
    }
}
