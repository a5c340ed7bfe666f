package dev.dwell.e2e.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Server;
import dev.dwell.kafka.KafkaWorker;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.protocol.v1.PushReply;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import io.grpc.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fleet mode as a user first meets it: the script, and one node with every role. */
class LocalClusterTest {
    @TempDir
    static Path data;

    private static Child script;
    private static String kafka;
    private static String clickHouse;
    private static Server server;

    @BeforeAll
    static void start() throws Exception {
        RealServers.require();
        script = Child.start(
                List.of(Product.root().resolve("scripts/local-cluster").toString()));
        Matcher line = script.awaitOutput("--kafka (\\S+) --clickhouse (\\S+)");
        kafka = line.group(1);
        clickHouse = line.group(2);
        server = Server.start(data, "--kafka", kafka, "--clickhouse", clickHouse);
    }

    @AfterAll
    static void aSignalStopsBothServers() {
        try (Child running = script;
                Server node = server) {
            if (node != null) {
                List<ProcessHandle> children =
                        ProcessHandle.of(running.pid()).orElseThrow().children().toList();
                running.signal("TERM");
                var ended = running.finish();
                assertThat(ended.out()).hasLineCount(1);
                assertThat(ended.err()).doesNotContain("Exception");
                assertThat(children).hasSize(2).noneMatch(ProcessHandle::isAlive);
                assertThat(node.get("/healthz").statusCode()).isEqualTo(503);
            }
        }
    }

    private static TestBatch batch(String service, long sequence) {
        return new TestBatch(service, service, sequence, System.currentTimeMillis() - 60_000).cpu("m.A.x", 42);
    }

    private static void awaitTotal(String service, long total) {
        await().atMost(Child.PATIENCE)
                .untilAsserted(() -> assertThat(server.api("top?service=" + service)
                                .get("total")
                                .asLong())
                        .isEqualTo(total));
    }

    @Test
    @FullCheck
    void aBatchOfManyMegabytesGoesThrough() {
        TestBatch large = batch("large", 1);
        IntStream.range(0, 150_000).forEach(n -> large.cpu("m.A.f" + UUID.randomUUID(), 1));
        byte[] bytes = large.bytes();

        assertThat(bytes.length).isGreaterThan(3 << 20);
        assertThat(new TestClient(server.url()).push(bytes).code()).isEqualTo(Status.Code.OK);
        awaitTotal("large", 150_042);
    }

    @Test
    void whatCannotBeDecodedIsSetAsideWithItsReasonAndThePartitionGoesOn() throws Exception {
        Map<String, Object> settings = Map.of("bootstrap.servers", kafka, "auto.offset.reset", "earliest");
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>("dwell-batches", "poisoned", "not a batch"))
                    .get();
        }
        TestClient client = new TestClient(server.url());
        client.push(batch("poisoned", 1)
                .with(batch -> batch.addPayloads(Payload.newBuilder().setData(ByteString.copyFromUtf8("FLR\0cut"))))
                .bytes());
        client.push(batch("poisoned", 2).bytes());

        awaitTotal("poisoned", 42);
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition("dwell-batches-dead", 0)));
            List<String> reasons = new ArrayList<>();
            await().atMost(Child.PATIENCE).pollInSameThread().untilAsserted(() -> {
                for (ConsumerRecord<String, String> letter : consumer.poll(Duration.ofMillis(200))) {
                    reasons.add(new String(
                            letter.headers()
                                    .lastHeader(KafkaWorker.REASON_HEADER)
                                    .value(),
                            UTF_8));
                }
                assertThat(String.join("\n", reasons)).contains("not a dwell.v1.Batch", "payload cannot be read");
            });
        }
    }

    @Test
    @FullCheck
    void clickHouseAloneMakesABatchVisibleAsItIsAcknowledged() {
        try (Server direct = Server.start(data, "--clickhouse", clickHouse)) {
            assertThat(new TestClient(direct.url())
                            .push(batch("direct", 1).bytes())
                            .code())
                    .isEqualTo(Status.Code.OK);
            assertThat(direct.api("top?service=direct").get("total").asLong()).isEqualTo(42);
        }
    }

    @Test
    @FullCheck
    void settingsFromAQueryNodeReachAnIngestNodeThatHasKafkaAlone() {
        try (Server ingest = Server.start(data, "--role", "ingest", "--kafka", kafka);
                Server query = Server.start(data, "--role", "query", "--clickhouse", clickHouse)) {
            Callable<Map<String, String>> reply = () -> PushReply.parseFrom(new TestClient(ingest.url())
                            .http()
                            .post("/api/v1/push", batch("watched", 1).bytes())
                            .content()
                            .array())
                    .getSettingsMap();

            Cli.run("set", "--server", query.url(), "--service", "watched", "events=cpu,wall")
                    .orFail();
            await().atMost(Child.PATIENCE).until(reply, Map.of("events", "cpu,wall")::equals);

            Cli.run("set", "--server", query.url(), "--service", "watched", "--clear")
                    .orFail();
            await().atMost(Child.PATIENCE).until(reply, Map::isEmpty);
        }
    }
}
