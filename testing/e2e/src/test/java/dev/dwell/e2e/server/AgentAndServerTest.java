package dev.dwell.e2e.server;

import static dev.dwell.server.TestClient.pairs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.agent.KnownWork;
import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AgentAndServerTest {
    @TempDir
    Path folder;

    static Jvm known(Jdk jdk, String url) {
        return Jvm.on(jdk)
                .agent(
                        "server=" + url,
                        "service=known",
                        "app.packages=dev.dwell.e2e",
                        "start.wait=true",
                        "upload.interval=1s");
    }

    private static void awaitKnownAnswers(Server server) {
        await().atMost(Child.PATIENCE)
                .untilAsserted(() -> assertThat(
                                pairs(server.api("endpoints?service=known").get("endpoints"), "name", "count"))
                        .containsExactlyInAnyOrder(
                                "GET /fast=" + KnownWork.FAST_REQUESTS, "GET /slow=" + KnownWork.SLOW_REQUESTS));
        assertThat(server.api("share?service=known&pattern=hotMethod")
                                .get("weight")
                                .asDouble()
                        / 1e6)
                .isCloseTo(KnownWork.HOT_MILLIS, within(300.0));
        assertThat(pairs(server.api("slow-requests?service=known").get("requests"), "name", "culprit"))
                .isEqualTo(Collections.nCopies(
                        KnownWork.SLOW_REQUESTS, "GET /slow=" + KnownWork.class.getName() + ".waitForNothing"));
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void batchesMadeWhileTheServerIsDeadArriveWhenItReturns(Jdk jdk) throws IOException {
        Instant before = Instant.now();
        int port = Server.freePort();
        try (Server first = Server.startOnPort(port, folder);
                Child application = known(jdk, first.url()).start(KnownWorkOnCue.class)) {
            await().atMost(Child.PATIENCE)
                    .until(() -> !first.api("agents").get("agents").isEmpty());
            JsonNode agent = first.api("agents").at("/agents/0");
            String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
            assertThat(agent.path("host").asText()).isEqualTo(host);
            assertThat(agent.path("pid").asLong()).isEqualTo(application.pid());
            assertThat(Instant.parse(agent.path("started").asText())).isBetween(before.minusSeconds(1), Instant.now());
            assertThat(agent.at("/metrics/dwell_agent_cpu_seconds").asDouble()).isPositive();
            assertThat(first.api("agents?host=" + host).get("agents")).hasSize(1);
            assertThat(first.api("agents?host=elsewhere").get("agents")).isEmpty();
            first.process().kill();
            application.send("go");
            application.awaitOutput("finished");

            try (Server second = Server.startOnPort(port, folder)) {
                awaitKnownAnswers(second);
                JsonNode top = Cli.json(
                        "top", "--server", second.url(), "--service", "known", "--by", "app", "--thread", "^main$");
                assertThat(top.at("/frames/0/name").asText()).startsWith(Work.class.getName());
                assertThat(second.get("/metrics").body())
                        .contains(Stream.of(
                                        "task_queue_size",
                                        "task_release_latency_seconds",
                                        "active_tasks",
                                        "stack_capture_latency_seconds",
                                        "export_latency_seconds",
                                        "data_queue_size",
                                        "dropped_total",
                                        "export_bytes_total")
                                .map(name -> "dwell_agent_" + name)
                                .toList());
            }
        }
    }

    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void aProgramThatExitsAtOnceLosesNothingAndPrintsNothing(Jdk jdk) {
        try (Server server = Server.start(folder)) {
            assertThat(known(jdk, server.url()).run(KnownWork.class).orFail().err())
                    .isEmpty();
            awaitKnownAnswers(server);
        }
    }

    @Test
    @FullCheck
    void anAgentSendsOverTlsWithItsTokenOnlyToAServerThatItTrusts() throws Exception {
        writeCertificate();
        String authority = "-Ddwell.tls.ca=" + folder.resolve("cert.pem");
        Path tokens = Files.writeString(folder.resolve("tokens"), "agents ingest\n");
        Path data = folder.resolve("data");
        try (Child server = Cli.start(
                "server",
                "--port",
                0,
                "--data",
                data,
                "--token-file",
                tokens,
                "--tls-cert",
                folder.resolve("cert.pem"),
                "--tls-key",
                folder.resolve("key.pem"))) {
            String url = server.awaitOutput("Dwell is at (https://\\S+)").group(1);
            assertThat(complaint(known(Jdk.current(), url))).contains("certification path");
            // Only a server that was reached, over TLS, can refuse a token.
            assertThat(complaint(known(Jdk.current(), url).options(authority, "-Ddwell.token=another")))
                    .contains("it refused the token");
            try (Child application = known(Jdk.current(), url)
                    .options(authority, "-Ddwell.token=agents")
                    .start(KnownWorkOnCue.class)) {
                application.send("go");
                application.awaitOutput("finished");
                application.finish().orFail();
            }
            server.signal("TERM");
            server.finish().orFail();
        }
        try (Server plain = Server.start(data)) {
            assertThat(plain.api("share?service=known&pattern=hotMethod")
                            .get("weight")
                            .asLong())
                    .isPositive();
        }
    }

    private static String complaint(Jvm jvm) {
        try (Child application = jvm.start(KnownWorkOnCue.class)) {
            return application.awaitOutput("Cannot send to the server: .*").group();
        }
    }

    /** Writes {@code cert.pem} and {@code key.pem}. */
    private void writeCertificate() throws Exception {
        Path file = folder.resolve("store.p12");
        try (Child keytool = Child.start(List.of(
                Jdk.current().home().resolve("bin/keytool").toString(),
                "-genkeypair",
                "-alias",
                "dwell",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=localhost",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                file.toString(),
                "-storepass",
                "changeit"))) {
            keytool.finish().orFail();
        }
        KeyStore store = KeyStore.getInstance(file.toFile(), "changeit".toCharArray());
        Files.writeString(
                folder.resolve("cert.pem"),
                pem("CERTIFICATE", store.getCertificate("dwell").getEncoded()));
        Files.writeString(
                folder.resolve("key.pem"),
                pem(
                        "PRIVATE KEY",
                        store.getKey("dwell", "changeit".toCharArray()).getEncoded()));
    }

    private static String pem(String kind, byte[] content) {
        return "-----BEGIN " + kind + "-----\n" + Base64.getMimeEncoder().encodeToString(content) + "\n-----END " + kind
                + "-----\n";
    }
}
