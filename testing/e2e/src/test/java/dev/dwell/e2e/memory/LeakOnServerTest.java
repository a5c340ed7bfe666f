package dev.dwell.e2e.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An agent that was left running, and what its server says. */
class LeakOnServerTest {
    @TempDir
    Path folder;

    private static String message(Server server, String service, String code) {
        return server.api("findings?service=" + service)
                .path("findings")
                .valueStream()
                .filter(finding -> finding.path("code").asText().equals(code))
                .map(finding -> finding.path("message").asText())
                .findAny()
                .orElse("");
    }

    private static void eventually(Server server, String service, String code, String... texts) {
        await().atMost(Child.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertThat(message(server, service, code)).contains(texts));
    }

    private Child start(Server server, String leak, String heap, String... settings) {
        Jvm jvm = Jvm.on(Jdk.current()).agent("server=" + server.url(), "service=" + leak, "upload.interval=2s");
        List.of(settings).forEach(setting -> jvm.options("-Ddwell." + setting));
        return jvm.options("-XX:+UseG1GC", "-Xmx" + heap).start(Leaks.class, leak);
    }

    @Test
    @FullCheck
    void theLeakIsNamedBeforeTheCrashAndTheCrashAfterIt() throws IOException {
        String line = "Leaks.login" + MemoryCommandTest.lineWith("SESSIONS.put(");
        try (Server server = Server.start(folder.resolve("data"));
                Child leaking = start(server, "static-map", "128m");
                Child kept = start(server, "queue", "256m", "events=alloc,heap", "file=" + folder.resolve("kept"))) {
            eventually(server, "static-map", "heap-leak", line, "is full in");
            assertThat(leaking.out()).doesNotContain("out of memory");

            kept.finish().orFail();
            theHeapIsALevel(server);

            leaking.awaitOutput("out of memory");
            eventually(server, "static-map", "out-of-memory", "threw an OutOfMemoryError", "the live heap grew", line);
            assertThat(message(server, "static-map", "gc-thrashing")).isNotEmpty();
            assertThat(message(server, "static-map", "allocation-pressure")).isEmpty();
            assertThat(server.api("resources?service=static-map")
                            .path("summary")
                            .asText())
                    .contains("The bottleneck is heap", "OutOfMemoryError");
        }
    }

    private void theHeapIsALevel(Server server) {
        Path files = folder.resolve("kept");
        JsonNode stored = server.api("top?service=queue&type=heap");
        JsonNode summary = Cli.json("summary", files);
        double seconds = summary.path("durationMs").asDouble() / 1000;
        double leaked = seconds * 100 * Leaks.KEPT_BYTES;

        // It was written every four seconds, so their sum would be several times this.
        assertThat(stored.path("total").asDouble()).isBetween(leaked / 2, leaked * 1.5);
        assertThat(Cli.json("top", files, "--type", "heap").path("frames")).isEqualTo(stored.path("frames"));
        assertThat(server.api("timeline?service=queue&type=heap&step=1h")
                        .path("values")
                        .valueStream())
                .filteredOn(JsonNode::isNumber)
                .extracting(JsonNode::asLong)
                .containsExactly(stored.path("total").asLong());

        Instant middle = Instant.parse(summary.path("start").asText()).plusMillis(Math.round(seconds * 500));
        JsonNode grown = Cli.json("diff", files, files, "--type", "heap", "--base-to", middle);
        assertThat(grown.at("/frames/0/name").asText()).endsWith("Leaks.enqueue");
        assertThat(grown.at("/frames/0/change").asDouble()).isGreaterThan(leaked / 4);
        assertThat(server.api("diff?service=queue&type=heap&base-to=" + middle)
                        .at("/frames/0/change")
                        .asDouble())
                .isEqualTo(grown.at("/frames/0/change").asDouble());
    }

    @Test
    void needlessCollectionsHaveTheirLine() throws IOException {
        try (Server server = Server.start(folder.resolve("data"));
                Child explicit = start(server, "explicit-gc", "256m");
                Child humongous = start(server, "humongous", "256m")) {
            eventually(server, "explicit-gc", "explicit-gc", "Leaks.tidy" + MemoryCommandTest.lineWith("System.gc();"));
            eventually(
                    server,
                    "humongous",
                    "humongous-allocation",
                    "Leaks.export" + MemoryCommandTest.lineWith("4 << 20"));
            assertThat(explicit.err() + humongous.err()).doesNotContain("dwell:");
        }
    }
}
