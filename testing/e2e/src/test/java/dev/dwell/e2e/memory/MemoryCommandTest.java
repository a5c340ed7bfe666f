package dev.dwell.e2e.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code dwell memory PID}, on programs that know nothing of Dwell. They mostly sleep, so several run at once. */
class MemoryCommandTest {
    /** The line of {@link Leaks} that has a text, as a frame's name ends. */
    static String lineWith(String text) throws IOException {
        List<String> lines =
                Files.readAllLines(Product.root().resolve("testing/e2e/src/main/java/dev/dwell/e2e/memory/Leaks.java"));
        return ":" + (lines.stream().takeWhile(line -> !line.contains(text)).count() + 1);
    }

    private static Map<LeakCase, JsonNode> watch(Jdk jdk, String collector, LeakCase... cases) {
        Map<LeakCase, CompletableFuture<JsonNode>> running = Stream.of(cases)
                .collect(Collectors.toMap(
                        planted -> planted,
                        planted -> CompletableFuture.supplyAsync(
                                () -> planted.watch(jdk, collector, "24s"), task -> new Thread(task).start())));
        return running.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, run -> run.getValue().join()));
    }

    private static void assertRight(Map<LeakCase, JsonNode> reports) {
        reports.forEach((planted, report) -> assertThat(planted.isRight(report))
                .as("%s: %s", planted, report)
                .isTrue());
    }

    private static JsonNode part(JsonNode report, String name) {
        return report.path("parts")
                .valueStream()
                .filter(part -> part.path("name").asText().equals(name))
                .findAny()
                .orElseThrow();
    }

    @Test
    void namesTheLineTheRateAndTheFieldOfALeakAndLeavesACacheAlone() throws IOException {
        Map<LeakCase, JsonNode> reports =
                watch(Jdk.newest(), "G1", LeakCase.STATIC_MAP, LeakCase.DIRECT, LeakCase.BOUNDED_CACHE);

        assertRight(reports);
        JsonNode report = reports.get(LeakCase.STATIC_MAP);
        JsonNode leak = report.at("/findings/0");
        double planted = 100.0 * Leaks.KEPT_BYTES;
        assertThat(leak.path("message").asText())
                .contains("Leaks.login" + lineWith("SESSIONS.put("), "Leaks.SESSIONS → HashMap → byte[]");
        assertThat(leak.at("/evidence/bytesPerSecond").asDouble()).isCloseTo(planted, withinPercentage(25));
        assertThat(leak.at("/evidence/secondsLeft").asDouble())
                .isCloseTo(((256 << 20) - report.at("/heap/liveBytes").asDouble()) / planted, withinPercentage(30));
        assertThat(report.path("notes").findValuesAsText("code"))
                .contains("paths-found", "collections-asked", "rough-level");
        assertThat(report.path("parts")
                        .valueStream()
                        .mapToLong(part -> part.path("bytes").asLong())
                        .sum())
                .isEqualTo(report.path("rssBytes").asLong());
        assertThat(part(reports.get(LeakCase.DIRECT), "direct-buffers")
                        .path("growthBytesPerSecond")
                        .asDouble())
                .isCloseTo(planted, withinPercentage(25));
        assertThat(reports.get(LeakCase.BOUNDED_CACHE).path("notes").findValuesAsText("code"))
                .doesNotContain("heap-not-judged");
    }

    @Test
    @FullCheck
    void namesLeaksOfLoadersThreadsAndNativeMemoryAsSuch() {
        assertRight(watch(Jdk.current(), "Parallel", LeakCase.CLASS_LOADER, LeakCase.THREADS, LeakCase.DEFLATER));
    }

    @Test
    @FullCheck
    void withNoPathsNothingPausesAndOnlyTheResidentHeapCounts(@TempDir Path folder) throws IOException {
        Path log = folder.resolve("gc.log");
        try (Child program = Jvm.on(Jdk.current())
                .options("-XX:+UseG1GC", "-Xms4g", "-Xmn64m", "-Xlog:gc,safepoint:file=" + log)
                .start(Leaks.class, "first-touch")) {
            program.awaitOutput("ready");

            JsonNode report = Cli.json("memory", program.pid(), "-d", "6s", "--no-paths");

            assertThat(report.path("findings")).isEmpty();
            assertThat(part(report, "heap").path("bytes").asLong()).isBetween(32L << 20, 128L << 20);
            assertThat(Files.readString(log)).contains("Pause Young").doesNotContain("Pause Full", "JFROldObject");
        }
    }

    @Test
    void aFileWithNoReadingOfMemoryIsNotCalledFreeOfLeaks(@TempDir Path folder) throws IOException {
        Path stacks = Files.writeString(folder.resolve("cpu.collapsed"), "Shop.main;Shop.price 7\n");

        assertThat(Cli.run("memory", stacks).orFail().out())
                .contains("Nothing was checked.")
                .doesNotContain("No leak");
    }

    @Test
    void refusesWhatItCannotDo() {
        assertThat(Cli.run("memory", ProcessHandle.current().pid(), "-d", "1s").err())
                .contains("from 5s");
        assertThat(Cli.run("memory", "app.dwell", "--no-paths").err()).contains("only to a process");
    }
}
