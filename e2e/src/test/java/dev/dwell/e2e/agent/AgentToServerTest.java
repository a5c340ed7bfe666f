package dev.dwell.e2e.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Result;
import dev.dwell.e2e.kit.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the packaged agent sends, read back from the packaged server. */
class AgentToServerTest {
    @TempDir
    Path folder;

    @Test
    void knownWorkGivesItsCpuTimeAndExactlyItsSlowRequests() {
        try (Server server = Server.start(folder)) {
            for (Jdk jdk : Jdk.all()) {
                String service = "known" + jdk.feature();
                Result run = Jvm.on(jdk)
                        .agent("server=" + server.url(), "service=" + service, "start.wait=true", "upload.interval=1s")
                        .run(KnownWork.class);
                assertThat(run.orFail().err()).isEmpty();

                assertThat(server.api("share?service=" + service + "&regex=hotMethod")
                                .path("weight")
                                .asDouble())
                        .isCloseTo(KnownWork.HOT_MILLIS * 1e6, withinPercentage(15));
                assertThat(server.api("slow-requests?service=" + service).path("requests"))
                        .extracting(request -> request.path("name").asText() + " in "
                                + request.path("culprit").asText())
                        .containsExactlyElementsOf(Collections.nCopies(
                                KnownWork.SLOW_REQUESTS,
                                "GET /slow in " + KnownWork.class.getName() + ".waitForNothing"));
            }
            assertThat(server.get("/metrics").body())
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

    @Test
    void sendsOverTlsWithATokenOnlyToAServerThatItTrusts() throws Exception {
        Path certificate = folder.resolve("certificate.pem");
        Path key = folder.resolve("key.pem");
        makeCertificate(certificate, key);
        Path tokens = Files.writeString(folder.resolve("tokens"), "an-ingest-token-of-some-length\n");
        try (Child server = Cli.start(
                "server",
                "--port",
                0,
                "--data",
                folder.resolve("data"),
                "--token-file",
                tokens,
                "--tls-cert",
                certificate,
                "--tls-key",
                key)) {
            String url =
                    "server=" + server.awaitOutput("Dwell is at (https://\\S+)").group(1);

            assertThat(complaintOf(url)).contains("certification path");
            // Only a server that was reached, over TLS, can refuse a token.
            assertThat(complaintOf(url, "tls.ca=" + certificate, "token=another"))
                    .contains("it refused the token");
        }
    }

    private static String complaintOf(String... settings) {
        try (Child puppet =
                Puppets.start(Jvm.on(Jdk.all().get(0)).agent(settings).options("-Ddwell.upload.interval=200ms"))) {
            return puppet.awaitOutput("Cannot send to the server: .*").group();
        }
    }

    private void makeCertificate(Path certificate, Path key) throws Exception {
        Path store = folder.resolve("store.p12");
        List<String> keytool = new ArrayList<>(
                List.of(Jdk.current().home().resolve("bin/keytool").toString()));
        keytool.addAll(List.of("-genkeypair -alias a -keyalg RSA -dname CN=test -ext san=ip:127.0.0.1".split(" ")));
        keytool.addAll(List.of("-storepass", "password", "-keystore", store.toString()));
        try (Child child = Child.start(keytool)) {
            child.finish().orFail();
        }
        KeyStore keys = KeyStore.getInstance(store.toFile(), "password".toCharArray());
        Files.writeString(
                certificate, pem("CERTIFICATE", keys.getCertificate("a").getEncoded()));
        Files.writeString(
                key,
                pem("PRIVATE KEY", keys.getKey("a", "password".toCharArray()).getEncoded()));
    }

    private static String pem(String kind, byte[] bytes) {
        return "-----BEGIN " + kind + "-----\n" + Base64.getMimeEncoder().encodeToString(bytes) + "\n-----END " + kind
                + "-----\n";
    }
}
