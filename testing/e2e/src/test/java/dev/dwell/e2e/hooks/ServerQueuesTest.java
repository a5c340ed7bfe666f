package dev.dwell.e2e.hooks;

import static dev.dwell.e2e.hooks.Recorded.assertText;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.agent.HandOverCases;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Three requests reach a server that has one thread for them, so the last waits for the other two. */
class ServerQueuesTest {
    @TempDir
    Path out;

    @TempDir
    Path serverFiles;

    @Test
    void onTheJdksServer() {
        assertQueued(
                Recorded.jvm(Jdk.newest(), out).start(HandOverCases.class, 1),
                "GET /nap",
                "http-N",
                "HandOverCases.nap");
    }

    @ParameterizedTest
    @CsvSource({"tomcat, exec-N", "jetty, -N", "undertow, task-N"})
    void onAServletContainer(String server, String pool) throws IOException {
        Jvm jvm = Libraries.CURRENT.addTo(Recorded.jvm(Jdk.current(), out), "resteasy");
        assertQueued(
                jvm.start("com.acme.web.WithOneWorker", server, serverFiles),
                "GET /store/recount",
                pool,
                "Stock.recount");
    }

    private void assertQueued(Child program, String request, String pool, String busyWith) {
        try (Service service = new Service(program)) {
            // Jetty sets a new connection up on the same pool, and that wait is before any request can be seen.
            Stream.of(1, 2, 3)
                    .map(each -> service.begin("GET /store/orders/1"))
                    .toList()
                    .forEach(CompletableFuture::join);
            long start = System.nanoTime();
            Stream.of(1, 2, 3).map(each -> service.begin(request)).toList().forEach(CompletableFuture::join);
            double clientMs = (System.nanoTime() - start) / 1e6;
            JsonNode last = Recorded.atExit(program, out).slow(request).stream()
                    .max(Comparator.comparingDouble(
                            one -> one.at("/breakdown/queued").asDouble()))
                    .orElseThrow();
            JsonNode detail = new Recording(out)
                    .read(List.of("slow"), "--id", last.path("id").asText());

            assertText(detail, "cause").isEqualTo("queued");
            assertThat(detail.path("durationMs").asDouble()).isBetween(0.7 * clientMs, 1.1 * clientMs);
            assertText(detail.at("/queues/0"), "pool").endsWith(pool);
            assertThat(detail.at("/queues/0/busyWith").toString()).contains(busyWith);
        }
    }
}
