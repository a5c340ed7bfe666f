package dev.dwell.e2e.hooks;

import static dev.dwell.e2e.hooks.Recorded.assertText;
import static dev.dwell.e2e.hooks.Recorded.traceparent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Requests found on each HTTP server, in programs that know nothing of Dwell. */
class HttpServersTest {
    private static final String LOOK = "sql select amount from stock where item = ?";
    private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
    private static final String OTHER_TRACE = "2".repeat(32);

    @TempDir
    Path out;

    @TempDir
    Path serverFiles;

    static Stream<Arguments> containers() {
        return onEachVersion("OnTomcat", "OnJetty", "OnUndertow");
    }

    static Stream<Arguments> jaxRs() {
        return onEachVersion("OnJersey", "OnResteasy");
    }

    /** A plain check tries javax with the first program only. */
    private static Stream<Arguments> onEachVersion(String... programs) {
        return Stream.concat(
                Libraries.versions().flatMap(libraries -> Stream.of(programs).map(each -> arguments(each, libraries))),
                Stream.of(programs)
                        .limit(Product.fullCheck() ? programs.length : 1)
                        .map(each -> arguments(each, Libraries.JAVAX)));
    }

    @ParameterizedTest
    @MethodSource("containers")
    void servletRequestsHaveTheirPathStatusAndCalls(String program, Libraries libraries) throws IOException {
        try (Service store = start(program, libraries, libraries.jdk())) {
            sendOrdinaryRequests(store);
            store.expect(500, "GET /store/broken");
            store.send("GET /store/audit");
            store.send("GET /store/forward");
            store.send("GET /store/dispatch");
            store.expect(500, "GET /store/forgotten");
            store.expect(503, "GET /store/later/7?status=503");
            store.expect(202, "GET /store/later/8?status=202", "traceparent", traceparent(OTHER_TRACE));
            store.expect(404, "GET /store/last");
            Recorded recorded = Recorded.atExit(store.process(), out);

            assertOrdinaryRequests(recorded);
            assertThat(recorded.counts())
                    .containsOnly(
                            entry("GET /store/orders/{id}", 3L),
                            entry("GET /store/recount", 1L),
                            entry("GET /store/busy", 1L),
                            entry("GET /store/broken", 1L),
                            entry("GET /store/audit", 1L),
                            entry("GET /store/forward", 1L),
                            entry("GET /store/dispatch", 1L),
                            entry("GET /store/forgotten", 1L),
                            entry("GET /store/later/{id}", 2L),
                            entry("GET [unmatched]", 2L));
            assertThat(recorded.errors())
                    .containsOnly(
                            entry("GET /store/busy", 1L),
                            entry("GET /store/broken", 1L),
                            entry("GET /store/forgotten", 1L),
                            entry("GET /store/later/{id}", 1L));
            for (String path : new String[] {"audit", "forward", "dispatch"}) {
                assertThat(recorded.calls("GET /store/" + path)).as(path).isEqualTo(Map.of(LOOK, 1L));
            }
            JsonNode later = recorded.traced(OTHER_TRACE);
            assertText(later, "status").isEqualTo("202");
            assertThat(later.path("durationMs").asDouble()).isGreaterThan(395);
            assertThat(recorded.slow("GET /store/later/{id}"))
                    .extracting(request -> request.path("status").asText() + " " + request.path("failed"))
                    .containsExactlyInAnyOrder("202 false", "503 true");
        }
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    void theJdksServerHasThemToo(Jdk jdk) throws IOException {
        try (Service store = start("OnJdk", Libraries.JAVAX, jdk)) {
            sendOrdinaryRequests(store);
            // The server hangs up without an answer, and the client would send a GET again.
            assertThatThrownBy(() -> store.send("POST /store/broken")).hasCauseInstanceOf(IOException.class);
            Recorded recorded = Recorded.atExit(store.process(), out);

            assertOrdinaryRequests(recorded);
            assertThat(recorded.counts())
                    .containsOnly(
                            entry("GET /store/orders/{id}", 3L),
                            entry("GET /store/recount", 1L),
                            entry("GET /store/busy", 1L),
                            entry("POST /store/broken", 1L),
                            entry("GET [unmatched]", 1L));
            assertThat(recorded.errors()).containsOnly(entry("GET /store/busy", 1L), entry("POST /store/broken", 1L));
        }
    }

    @ParameterizedTest
    @MethodSource("jaxRs")
    void jaxRsRequestsAreNamedByTheirTemplate(String program, Libraries libraries) throws IOException {
        try (Service store = start(program, libraries, libraries.jdk())) {
            store.send("GET /store/api/items");
            store.send("GET /store/api/items/kettle");
            store.send("GET /store/api/items/toaster");
            store.expect(500, "DELETE /store/api/items/kettle");
            store.send("GET /store/api/items/kettle/price", "traceparent", traceparent(TRACE));
            store.expect(404, "GET /store/api/nothing");
            Recorded recorded = Recorded.atExit(store.process(), out);

            assertThat(recorded.counts())
                    .containsOnly(
                            entry("GET /store/api/items", 1L),
                            entry("GET /store/api/items/{name}", 2L),
                            entry("DELETE /store/api/items/{name}", 1L),
                            entry("GET /store/api/items/{name}/price", 1L),
                            entry("GET [unmatched]", 1L));
            assertThat(recorded.errors()).containsOnly(entry("DELETE /store/api/items/{name}", 1L));
            assertThat(recorded.calls("GET /store/api/items/{name}")).isEqualTo(Map.of(LOOK, 2L));
            assertThat(recorded.traced(TRACE).path("durationMs").asDouble()).isGreaterThan(395);
        }
    }

    @Test
    void aScanOfUnknownUrlsIsOneName() throws IOException {
        assertThat(countsAfterScan(404, "GET /store/"))
                .containsOnly(entry("GET [unmatched]", 2000L), entry("GET /store/recount", 1L));
    }

    /** As on an application that answers any path with its single page. */
    @Test
    @FullCheck
    void aScanThatIsAnsweredLeavesRoomForRealNames() throws IOException {
        Map<String, Long> counts = countsAfterScan(200, "GET /store/orders/");

        assertThat(counts.values().stream().mapToLong(count -> count).sum()).isEqualTo(2001);
        assertThat(counts.get("GET /store/recount"))
                .as("among %d names", counts.size())
                .isEqualTo(1);
    }

    private Map<String, Long> countsAfterScan(int status, String prefix) throws IOException {
        Random random = new Random(1);
        try (Service store = start("OnTomcat", Libraries.CURRENT, Jdk.current())) {
            for (int i = 0; i < 2000; i++) {
                store.expect(status, prefix + word(random));
            }
            store.expect(201, "GET /store/recount");
            return Recorded.atExit(store.process(), out).counts();
        }
    }

    private static String word(Random random) {
        return random.ints(7, 'g', 'z').mapToObj(Character::toString).collect(Collectors.joining());
    }

    private Service start(String program, Libraries libraries, Jdk jdk) throws IOException {
        Jvm jvm = libraries.addTo(Recorded.jvm(jdk, out), program.equals("OnResteasy") ? "jersey" : "resteasy");
        return new Service(jvm.start("com.acme.web." + program, serverFiles));
    }

    private static void sendOrdinaryRequests(Service store) {
        store.send("GET /store/orders/17?token=query-secret");
        store.send("GET /store/orders/123e4567-e89b-12d3-a456-426614174000", "Cookie", "id=header-secret");
        store.send("GET /store/orders/18", "traceparent", "not a traceparent");
        store.expect(201, "GET /store/recount", "traceparent", traceparent(TRACE));
        store.expect(503, "GET /store/busy");
        store.expect(404, "GET /store/path-secret");
    }

    private static void assertOrdinaryRequests(Recorded recorded) throws IOException {
        assertThat(recorded.calls("GET /store/orders/{id}")).isEqualTo(Map.of(LOOK, 3L));
        JsonNode slow = recorded.traced(TRACE);
        assertText(slow, "name").isEqualTo("GET /store/recount");
        assertText(slow, "status").isEqualTo("201");
        assertText(slow, "failed").isEqualTo("false");
        assertText(slow, "culprit").isEqualTo("com.acme.store.Stock.recount");
        assertThat(recorded.bytes()).contains("/store/recount").doesNotContain("-secret", "123e4567");
    }
}
