package dev.dwell.duckdb;

import static dev.dwell.server.TestClient.pairs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.Context;
import dev.dwell.core.slow.SlowDetail;
import dev.dwell.formats.json.Json;
import dev.dwell.server.Node;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
    private static final Duration RETENTION = Duration.ofDays(14);

    @TempDir
    Path data;

    private final SettableClock clock = new SettableClock();
    private long sequence;

    private Node open(long maxBytes) {
        return EmbeddedNode.start(data, new DuckDbStore.Limits(RETENTION, maxBytes), Duration.ofDays(90), clock, false);
    }

    private TestBatch batch() {
        return new TestBatch("shop", "a", ++sequence, clock.millis() - TestBatch.LENGTH_MS);
    }

    /** About 300 KB of names that do not compress, so that nearly all of it is the dictionary's. */
    private TestBatch newStacks() {
        TestBatch batch = batch();
        IntStream.range(0, 10_000).forEach(n -> batch.cpu("m.A.main;m.A.f" + UUID.randomUUID(), 1));
        return batch;
    }

    private static void put(Node node, TestBatch batch) {
        node.ingest().orElseThrow().push(batch.bytes()).join();
    }

    private static JsonNode top(Node node) {
        return TestClient.json(Json.bytes(
                node.answers().orElseThrow().answer("top", Map.of("service", List.of("shop"), "from", List.of("1")))));
    }

    private long folderBytes() {
        return Arrays.stream(data.toFile().listFiles()).mapToLong(File::length).sum();
    }

    @Test
    void retentionFreesTheDiskThatStacksTook() {
        try (Node node = open(100 << 20)) {
            IntStream.range(0, 5).forEach(n -> put(node, newStacks()));
            clock.advance(Duration.ofDays(10));
            put(node, batch().cpu("m.A.recent", 7));
            assertThat(top(node).get("total").asLong()).isEqualTo(50_007);
            long before = folderBytes();

            clock.advance(Duration.ofDays(5));

            await().atMost(Duration.ofMinutes(1)).until(() -> folderBytes() < before - 800_000);
            assertThat(pairs(top(node).get("frames"), "name", "self")).containsExactly("m.A.recent=7");
        }
    }

    @Test
    void maxDiskDropsTheOldestAndKeepsTheNewest() {
        long limit = 4 << 20;
        try (Node node = open(limit)) {
            put(node, batch().cpu("m.A.oldest", 1_000_000));
            IntStream.range(0, 20).forEach(n -> put(node, newStacks()));
            put(node, batch().cpu("m.A.newest", 500_000));

            assertThat(folderBytes()).isLessThan(limit);
            assertThat(top(node).at("/frames/0/name").asText()).isEqualTo("m.A.newest");
            assertThat(top(node).get("total").asLong()).isBetween(520_000L, 690_000L);
        }
    }

    @Test
    void aQueryJoinsSegmentsWhoseIdsDifferAndABatchIsKnownInAnyOfThem() {
        try (Node node = open(Long.MAX_VALUE)) {
            TestBatch first = batch().sample("cpu", "m.A.x", 1, Context.ofThread("one"))
                    .cpu("m.A.y", 10)
                    .slow(1, "GET /", "", clock.millis() - 1_000, 0, 1_000, false, "reserve");
            put(node, first);
            long start = clock.millis() - 1_000;
            clock.advance(Duration.ofDays(2));
            put(
                    node,
                    batch().sample("cpu", "m.A.y", 100, Context.ofThread("two"))
                            .cpu("m.A.x", 1000)
                            .slow(1, "GET /", "", start, 1_000, 1_500, true, "reserve"));
            put(node, first);

            assertThat(data.toFile().list((folder, name) -> name.endsWith(".duckdb")))
                    .hasSize(2);
            assertThat(pairs(top(node).get("frames"), "name", "self")).containsExactly("m.A.x=1001", "m.A.y=110");
            SlowDetail slow = (SlowDetail)
                    node.answers().orElseThrow().answer("slow-requests/{id}", Map.of("id", List.of("a:1")));
            assertThat(slow.request().breakdown()).containsEntry("wait", 1_500.0);
        }
    }

    @Test
    void aSecondServerIsRefusedAndTheFirstGoesOn() {
        try (Node first = open(Long.MAX_VALUE)) {
            assertThatThrownBy(() -> open(Long.MAX_VALUE))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("another Dwell server is using");
            put(first, batch().cpu("m.A.x", 1));
            assertThat(top(first).get("total").asLong()).isEqualTo(1);
        }
    }

    @Test
    void aNewerVersionsFolderIsRefusedUntouched() throws IOException {
        Files.writeString(data.resolve("format"), "3\n");

        assertThatThrownBy(() -> open(Long.MAX_VALUE))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("newer version of Dwell");
        assertThat(data.toFile().list()).containsExactly("format");
    }
}
