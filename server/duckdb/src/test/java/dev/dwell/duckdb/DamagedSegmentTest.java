package dev.dwell.duckdb;

import static dev.dwell.server.TestClient.pairs;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.formats.json.Json;
import dev.dwell.server.Node;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A folder of two segments: the older holds a weight of 2,000, and the newer one of 7. */
class DamagedSegmentTest {
    private static final SettableClock CLOCK = new SettableClock();
    private static final int OLDER = 0;
    private static final int NEWER = 1;

    @TempDir
    static Path whole;

    @TempDir
    Path scratch;

    @BeforeAll
    static void fill() {
        try (Node node = open(whole)) {
            TestBatch old = batch(1);
            IntStream.range(0, 2_000).forEach(n -> old.cpu("m.A.main;m.A.f" + n, 1));
            put(node, old);
            CLOCK.advance(Duration.ofDays(2));
            put(node, batch(2).cpu("m.A.recent", 7));
        }
    }

    private static Node open(Path data) {
        return EmbeddedNode.start(
                data, new DuckDbStore.Limits(Duration.ofDays(14), 500 << 20), Duration.ofDays(90), CLOCK, false);
    }

    private static TestBatch batch(long sequence) {
        return new TestBatch("shop", "a", sequence, CLOCK.millis() - TestBatch.LENGTH_MS);
    }

    private static void put(Node node, TestBatch batch) {
        node.ingest().orElseThrow().push(batch.bytes()).join();
    }

    private static JsonNode top(Node node) {
        return TestClient.json(Json.bytes(
                node.answers().orElseThrow().answer("top", Map.of("service", List.of("shop"), "from", List.of("1")))));
    }

    /** Copies the folder, and gives one segment of the copy. */
    private Path copy(int segment) throws IOException {
        Path data = Files.createTempDirectory(scratch, "data");
        try (Stream<Path> files = Files.list(whole)) {
            List<Path> all = files.filter(Files::isRegularFile).sorted().toList();
            for (Path file : all) {
                Files.copy(file, data.resolve(file.getFileName()));
            }
            return all.stream()
                    .filter(file -> file.toString().endsWith(".duckdb"))
                    .map(file -> data.resolve(file.getFileName()))
                    .toList()
                    .get(segment);
        }
    }

    private static void assertSetAside(Path segment, byte[] damaged, JsonNode top) {
        assertThat(Path.of(segment + ".damaged")).hasBinaryContent(damaged);
        assertThat(pairs(top.get("notes"), "code", "message"))
                .anyMatch(
                        note -> note.startsWith("data-damaged=") && note.contains(segment.getFileName() + ".damaged"));
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 5_000, 12_288, 20_000})
    void aSegmentThatIsCutShortIsSetAsideAndTheRestIsServed(int length) throws IOException {
        Path segment = copy(OLDER);
        byte[] damaged = Arrays.copyOf(Files.readAllBytes(segment), length);
        Files.write(segment, damaged);

        for (int start = 0; start < 2; start++) {
            try (Node node = open(segment.getParent())) {
                assertThat(top(node).get("total").asLong()).isEqualTo(7);
                assertSetAside(segment, damaged, top(node));
                node.check();
            }
        }
    }

    @Test
    void overwrittenBytesNeverGiveAWrongAnswerWithoutANote() throws IOException {
        long size = Files.size(copy(OLDER));
        int found = 0;
        for (int offset = 8; offset + 64 < size; offset += offset < 12_288 ? 4_096 : 16_384) {
            Path segment = copy(OLDER);
            byte[] damaged = Files.readAllBytes(segment);
            Arrays.fill(damaged, offset, offset + 64, (byte) 0x55);
            Files.write(segment, damaged);

            try (Node node = open(segment.getParent())) {
                JsonNode top = top(node);
                // A block that is free, or that this question does not read, does no harm.
                if (top.get("total").asLong() != 2_007) {
                    assertThat(top.get("total").asLong()).as("at %d", offset).isEqualTo(7);
                    assertSetAside(segment, damaged, top);
                    found++;
                }
            }
        }
        assertThat(found).isGreaterThan(3);
    }

    @Test
    void newBatchesAreTakenWhenTheNewestSegmentIsDamaged() throws IOException {
        Path segment = copy(NEWER);
        byte[] damaged = Arrays.copyOf(Files.readAllBytes(segment), 5_000);
        Files.write(segment, damaged);

        try (Node node = open(segment.getParent())) {
            put(node, batch(3).cpu("m.A.later", 30));

            assertThat(top(node).get("total").asLong()).isEqualTo(2_030);
            assertSetAside(segment, damaged, top(node));
        }
    }
}
