package dev.dwell.e2e.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Server;
import dev.dwell.e2e.server.SteadySender;
import dev.dwell.localcluster.ClickHouse;
import dev.dwell.localcluster.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One ingest node, two workers, a query node, Kafka, and two ClickHouse shards, each a process of its own. */
@FullCheck
class FleetFaultTest {
    @TempDir
    Path folder;

    private final Deque<AutoCloseable> running = new ArrayDeque<>();
    private Kafka kafka;
    private List<ClickHouse> shards;

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable process : running) {
            process.close();
        }
    }

    private <T extends AutoCloseable> T own(T process) {
        running.push(process);
        return process;
    }

    private Server node(String role, int port) {
        return own(Server.startOnPort(
                port,
                folder.resolve("unused"),
                "--role",
                role,
                "--kafka",
                kafka.address(),
                "--kafka-config",
                folder.resolve("kafka.properties"),
                "--clickhouse",
                shards.get(0).url() + "," + shards.get(1).url(),
                "--clickhouse-config",
                folder.resolve("clickhouse.properties")));
    }

    private static long storedBatches(Server query) {
        return query.api("services").at("/services/0/requests").asLong();
    }

    /** Waits until batches are both acknowledged and stored again, so that the next kill meets work in progress. */
    private void awaitFlow(SteadySender sender, Server query) {
        sender.awaitProgress();
        AtomicLong before = new AtomicLong(Long.MAX_VALUE);
        await().atMost(Child.PATIENCE).pollInterval(Duration.ofMillis(500)).untilAsserted(() -> {
            for (ClickHouse shard : shards) {
                restartIfCrashed(shard);
            }
            long now = storedBatches(query);
            assertThat(now).isGreaterThan(before.getAndSet(now));
        });
    }

    /** The engine's library now and then aborts amid the kills, without a word. The totals must hold through that too. */
    private static void restartIfCrashed(ClickHouse shard) throws IOException, InterruptedException {
        try {
            shard.checkAlive();
        } catch (IOException crash) {
            System.err.println("Restarting: " + crash.getMessage());
            shard.start();
        }
    }

    @Test
    void theStoredTotalIsTheAcknowledgedTotalWhateverIsKilled() throws Exception {
        RealServers.require();
        Files.writeString(folder.resolve("kafka.properties"), "partitions=4\nsession.timeout.ms=4000\n");
        Files.writeString(folder.resolve("clickhouse.properties"), "cluster=" + ClickHouse.CLUSTER + "\n");
        kafka = own(new Kafka(folder.resolve("kafka")));
        kafka.start();
        shards = ClickHouse.shards(folder, 2);
        for (ClickHouse shard : shards) {
            own(shard).start();
        }
        int ingestPort = Server.freePort();
        Server ingest = node("ingest", ingestPort);
        Server[] workers = {node("worker", 0), node("worker", 0)};
        Server query = node("query", 0);
        SteadySender sender = own(new SteadySender(ingest.url()));

        for (int round = 0; round < 3; round++) {
            awaitFlow(sender, query);
            ingest.process().kill();
            ingest = node("ingest", ingestPort);

            awaitFlow(sender, query);
            workers[round % 2].process().kill();
            workers[round % 2] = node("worker", 0);

            awaitFlow(sender, query);
            kafka.kill();
            kafka.start();

            awaitFlow(sender, query);
            shards.get(round % 2).kill();
            assertThat(query.get("/api/v1/top?service=" + SteadySender.SERVICE).statusCode())
                    .as("half an answer is no answer")
                    .isEqualTo(503);
            sender.awaitProgress();
            shards.get(round % 2).start();
        }
        awaitFlow(sender, query);
        sender.finish();

        await().atMost(Child.PATIENCE).untilAsserted(() -> sender.assertStoredExactlyOnce(query));
        assertThat(ingest.get("/api/v1/services").statusCode()).isEqualTo(404);
        assertThat(folder.resolve("unused")).doesNotExist();
    }
}
