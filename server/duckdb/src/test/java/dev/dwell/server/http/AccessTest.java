package dev.dwell.server.http;

import static dev.dwell.server.http.RunningServer.batch;
import static dev.dwell.server.http.RunningServer.error;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.linecorp.armeria.client.BlockingWebClient;
import com.linecorp.armeria.common.Cookie;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.RequestHeaders;
import dev.dwell.server.TestClient;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTest {
    @TempDir
    Path folder;

    private RunningServer withTokens() throws IOException {
        Path file = Files.writeString(
                folder.resolve("tokens"), "# agents\r\nwriter ingest\r\nreader read\r\n\r\nboth\r\nboss admin\r\n");
        return RunningServer.embedded(folder.resolve("data"), Tokens.read(file));
    }

    @Test
    void eachTokenMayDoOnlyWhatItsLineSays() throws IOException {
        try (RunningServer running = withTokens()) {
            Function<String, TestClient> as = token -> new TestClient(running.server.url(), token);
            assertThat(Stream.of("", "wrong", "reader", "writer", "both")
                            .map(token ->
                                    as.apply(token).push(batch("shop").bytes()).code()))
                    .containsExactly(
                            Status.Code.UNAUTHENTICATED,
                            Status.Code.UNAUTHENTICATED,
                            Status.Code.PERMISSION_DENIED,
                            Status.Code.OK,
                            Status.Code.OK);
            assertThat(Stream.of("", "wrong", "reader", "writer", "both")
                            .map(token -> as.apply(token)
                                    .http()
                                    .get("/api/v1/services")
                                    .status()
                                    .code()))
                    .containsExactly(401, 401, 200, 403, 200);
        }
    }

    @Test
    void onlyHealthAndSigningInNeedNoToken() throws IOException {
        try (RunningServer running = withTokens()) {
            Stream<String> open = running.server.routes().stream().filter(route -> {
                String[] parts = route.replace("{id}", "1").split(" ");
                return running.client
                                .http()
                                .execute(RequestHeaders.of(HttpMethod.valueOf(parts[0]), parts[1]))
                                .status()
                                .code()
                        != 401;
            });
            assertThat(open).containsExactlyInAnyOrder("GET /healthz", "DELETE /api/v1/session");
        }
    }

    @Test
    void signingInGivesACookieThatHidesTheToken() throws IOException {
        try (RunningServer running = withTokens()) {
            BlockingWebClient http = running.client.http();
            assertThat(error(http.post("/api/v1/session", "writer"))).isEqualTo("403 the token may not read");
            Cookie cookie = http.post("/api/v1/session", "both")
                    .headers()
                    .cookies()
                    .iterator()
                    .next();

            assertThat(cookie.isHttpOnly()).isTrue();
            assertThat(cookie.value()).doesNotContain("both");
            assertThat(http.prepare()
                            .get("/api/v1/services")
                            .cookie(cookie)
                            .execute()
                            .status()
                            .code())
                    .isEqualTo(200);
            assertThat(error(http.prepare()
                            .post("/api/v1/upload?service=a")
                            .cookie(cookie)
                            .header("origin", "http://localhost:1")
                            .content("a 1\n")
                            .execute()))
                    .startsWith("403");
        }
    }

    @Test
    void withoutTokensOtherSitesPagesAreKeptOut() {
        try (RunningServer running = RunningServer.embedded(folder, Tokens.NONE)) {
            // Only the header is foreign; the connection goes to the server on loopback.
            BiFunction<String, String, Integer> status = (header, value) -> running.client
                    .http()
                    .prepare()
                    .get("/api/v1/services")
                    .header(header, value)
                    .execute()
                    .status()
                    .code();

            assertThat(status.apply(":authority", "rebound.example")).isEqualTo(403);
            assertThat(status.apply(":authority", "127.0.0.1.example")).isEqualTo(403);
            assertThat(status.apply(":authority", "localhost:4141")).isEqualTo(200);
            assertThat(status.apply("origin", "http://elsewhere.example")).isEqualTo(403);
            assertThat(status.apply("origin", "null")).isEqualTo(403);
            assertThat(status.apply("origin", running.server.url())).isEqualTo(200);
        }
    }

    @Test
    void aBadTokenFileIsRefusedWithoutShowingItsSecrets() throws IOException {
        Path file = Files.writeString(folder.resolve("tokens"), "fine\ns3cret write\n");
        assertThatThrownBy(() -> Tokens.read(file))
                .hasMessageContaining("line 2")
                .hasMessageNotContaining("s3cret");
        Files.writeString(file, "# none\n");
        assertThatThrownBy(() -> Tokens.read(file)).hasMessageContaining("holds no token");
    }

    @Test
    void signingOutEndsThatSessionAloneAndForGood() throws IOException {
        BiFunction<RunningServer, Cookie, Integer> status = (running, cookie) -> running.client
                .http()
                .prepare()
                .get("/api/v1/services")
                .cookie(cookie)
                .execute()
                .status()
                .code();
        List<Cookie> cookies;
        try (RunningServer running = withTokens()) {
            cookies = Stream.of("reader", "reader")
                    .map(token -> running.client
                            .http()
                            .post("/api/v1/session", token)
                            .headers()
                            .cookies()
                            .iterator()
                            .next())
                    .toList();
            running.client
                    .http()
                    .prepare()
                    .delete("/api/v1/session")
                    .cookie(cookies.get(0))
                    .execute();

            assertThat(cookies).map(cookie -> status.apply(running, cookie)).containsExactly(401, 200);
            assertThat(status.apply(
                            running,
                            Cookie.ofSecure(
                                    "dwell-session", cookies.get(1).value().replace(".1", ".2"))))
                    .isEqualTo(401);
        }
        try (RunningServer restarted = withTokens()) {
            assertThat(cookies).map(cookie -> status.apply(restarted, cookie)).containsExactly(401, 200);
        }
    }

    @Test
    void onlyAnAdminChangesSettingsAndOnlyWithinBounds() throws IOException {
        try (RunningServer running = withTokens()) {
            BiFunction<String, String, Integer> set = (token, query) -> new TestClient(running.server.url(), token)
                    .http()
                    .post("/api/v1/settings?service=shop&" + query, "")
                    .status()
                    .code();

            assertThat(Stream.of("writer", "reader", "both", "boss"))
                    .map(token -> set.apply(token, "set=events=cpu,wall"))
                    .containsExactly(403, 403, 403, 200);
            assertThat(Stream.of(
                            "set=server=http://x",
                            "set=hooks=none",
                            "set=events=native",
                            "set=cpu.interval=1ms",
                            "set=events=cpu&for=25h",
                            "set=events",
                            ""))
                    .allMatch(query -> set.apply("boss", query) == 400);
        }
    }
}
