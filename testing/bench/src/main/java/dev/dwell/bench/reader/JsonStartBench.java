package dev.dwell.bench.reader;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dwell.core.Note;
import dev.dwell.e2e.kit.Child;
import dev.dwell.formats.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a command pays to print its first JSON: Dwell's writer beside Jackson's data binding, each in a new JVM. */
public final class JsonStartBench {
    private static final int ROUNDS = 9;

    private JsonStartBench() {}

    public static void main(String[] arguments) {
        for (String writer : List.of("dwell", "databind")) {
            double[] millis = IntStream.range(0, ROUNDS)
                    .mapToDouble(round -> Double.parseDouble(Child.start(List.of(
                                    Path.of(System.getProperty("java.home"), "bin", "java")
                                            .toString(),
                                    "-cp",
                                    System.getProperty("java.class.path"),
                                    FirstResult.class.getName(),
                                    writer))
                            .finish()
                            .orFail()
                            .out()
                            .lines()
                            .toList()
                            .get(1)))
                    .sorted()
                    .toArray();
            System.out.printf("%-10s %.0f ms%n", writer, millis[ROUNDS / 2]);
        }
    }

    /** Prints a result, and then the milliseconds that this took. */
    public static final class FirstResult {
        private FirstResult() {}

        public static void main(String[] arguments) throws IOException {
            Map<String, List<Note>> result = Map.of("notes", List.of(new Note("no-data", "There are no samples.")));
            long start = System.nanoTime();
            System.out.println(
                    arguments[0].equals("dwell") ? Json.text(result) : new ObjectMapper().writeValueAsString(result));
            System.out.println((System.nanoTime() - start) / 1e6);
        }
    }
}
