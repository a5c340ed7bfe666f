package dev.dwell.e2e.otel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Recording;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Applications without a line of Dwell code, under the real OpenTelemetry agent. */
class OpenTelemetryAgentTest {
    private static final String PACKAGE = "dev.dwell.e2e.spring.";
    private static final String ORDER = "1".repeat(32);
    private static final String UNSAMPLED = "2".repeat(32);
    private static final String COMPUTE = "3".repeat(32);
    private static final String FUTURE = "4".repeat(32);
    private static final String QUEUED = "5".repeat(32);
    private static final String CALL = "6".repeat(32);
    private static final String OTHER = "7".repeat(32);

    @TempDir
    Path out;

    static Stream<Jdk> withVirtualThreads() {
        return Jdk.all().stream().filter(jdk -> jdk.feature() >= 21);
    }

    @Test
    void springMvc() throws Exception {
        try (TracedApplication application = new TracedApplication(Jdk.current(), "MvcApplication", true, out)) {
            application.get("/ping", OTHER, true);
            application.get("/orders/17", ORDER, true);
            application.get("/orders/18", UNSAMPLED, false);
            application.get("/compute", COMPUTE, false);
            application.get("/future", FUTURE, true);
            application.get("/occupy", OTHER, true);
            application.get("/queued", QUEUED, true);
            Recording recording = application.finish();

            JsonNode order = assertExplained(recording, ORDER, "GET /orders/{id}", "wait", "Backend.query");
            assertThat(order.path("service").asText()).isEqualTo("orders");
            assertThat(order.path("spanId").asText()).matches("[0-9a-f]{16}");
            assertExplained(recording, UNSAMPLED, "GET /orders/{id}", "wait", "Backend.query");
            assertExplained(recording, QUEUED, "GET /queued", "queued", "MvcApplication.queued");
            JsonNode future = assertExplained(recording, FUTURE, "GET /future", "wait", "Backend.query");
            assertThat(recording
                            .read(List.of("slow"), "--id", future.path("id").asText())
                            .path("stack")
                            .toString())
                    .containsSubsequence("Backend.query", "MvcApplication.future");
            assertThat(recording.slow().findValuesAsText("name")).contains("MvcApplication.nightlyJob");
            assertCpuIsTiedToItsTrace(recording);

            assertThat(application.exportedSpans())
                    .contains(
                            "dwell.slow.url",
                            "http://dwell.invalid/slow/" + order.path("id").asText())
                    .contains(bytesOf(ORDER))
                    .doesNotContain(bytesOf(UNSAMPLED));
        }
    }

    @Test
    @FullCheck
    void springWebFlux() throws Exception {
        try (TracedApplication application = new TracedApplication(Jdk.newest(), "FluxApplication", false, out)) {
            application.get("/call", OTHER, true);
            application.get("/orders/17", ORDER, true);
            application.get("/compute", COMPUTE, true);
            application.get("/call", CALL, false);
            Recording recording = application.finish();

            assertExplained(recording, ORDER, "GET /orders/{id}", "wait", "Backend.query");
            JsonNode call = recording.slow("--trace", CALL).at("/requests/0");
            assertThat(call.path("cause").asText()).as("%s", call).isEqualTo("io");
            assertThat(call.path("culprit").asText()).isEqualTo("[call: GET 127.0.0.1]");
            assertCpuIsTiedToItsTrace(recording);
        }
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("withVirtualThreads")
    @FullCheck
    void springMvcOnVirtualThreads(Jdk jdk) throws Exception {
        try (TracedApplication application =
                new TracedApplication(jdk, "MvcApplication", false, out, "--spring.threads.virtual.enabled=true")) {
            application.get("/ping", OTHER, true);
            application.get("/orders/17", ORDER, true);
            application.get("/future", FUTURE, false);
            application.get("/compute", COMPUTE, true);
            Recording recording = application.finish();

            JsonNode order = assertExplained(recording, ORDER, "GET /orders/{id}", "wait", "Backend.query");
            assertThat(recording
                            .read(List.of("slow"), "--id", order.path("id").asText())
                            .path("stack")
                            .toString())
                    .contains("VirtualThread");
            assertExplained(recording, FUTURE, "GET /future", "wait", "Backend.query");
            assertCpuIsTiedToItsTrace(recording);
        }
    }

    private static JsonNode assertExplained(
            Recording recording, String trace, String name, String cause, String culprit) {
        JsonNode requests = recording.slow("--trace", trace).path("requests");
        assertThat(requests).hasSize(1);
        assertThat(Stream.of("name", "cause", "culprit")
                        .map(field -> requests.get(0).path(field).asText()))
                .as("%s", requests)
                .containsExactly(name, cause, PACKAGE + culprit);
        return requests.get(0);
    }

    private static void assertCpuIsTiedToItsTrace(Recording recording) {
        assertThat(recording.weight("Backend.compute", "--trace", COMPUTE, "--request", "GET /compute"))
                .isPositive()
                .isEqualTo(recording.weight("Backend.compute"));
    }

    private static String bytesOf(String traceId) {
        return new String(HexFormat.of().parseHex(traceId), StandardCharsets.ISO_8859_1);
    }
}
