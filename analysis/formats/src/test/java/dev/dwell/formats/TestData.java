package dev.dwell.formats;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dwell.core.recording.Recording;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Other tools' recordings, with tables of right answers. They are no part of the project. */
public final class TestData {
    private TestData() {}

    /** Skips the calling test where the data is absent. A skip is an exception, which {@code assertThatThrownBy} catches. */
    public static Path folder() {
        String folder = System.getenv().getOrDefault("DWELL_TEST_DATA", "");
        assumeTrue(!folder.isEmpty() && Files.isDirectory(Path.of(folder)), "DWELL_TEST_DATA does not name a folder");
        return Path.of(folder);
    }

    public static Path path(String relative) {
        return folder().resolve(relative);
    }

    public static Recording read(String relative) {
        try (Bytes bytes = Bytes.open(path(relative), Long.MAX_VALUE)) {
            return Recordings.read(bytes, ReadOptions.SUMS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One test for each row of a table, whose cells are by heading. */
    public static Stream<DynamicTest> eachRow(String table, Consumer<Map<String, String>> test) throws IOException {
        List<String> lines = Files.readAllLines(path(table));
        String[] headings = lines.get(0).split("\t");
        return lines.stream().skip(1).map(line -> {
            String[] cells = line.split("\t", -1);
            Map<String, String> row = new HashMap<>();
            IntStream.range(0, headings.length).forEach(i -> row.put(headings[i], i < cells.length ? cells[i] : ""));
            return DynamicTest.dynamicTest(cells[0], () -> test.accept(row));
        });
    }
}
