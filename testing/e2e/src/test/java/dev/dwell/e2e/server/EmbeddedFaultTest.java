package dev.dwell.e2e.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Server;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import io.grpc.Status;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedFaultTest {
    @TempDir
    Path data;

    @Test
    void allThatWasAcknowledgedSurvivesRepeatedKillsOnce() {
        int port = Server.freePort();
        try (SteadySender sender = new SteadySender("http://127.0.0.1:" + port)) {
            for (int round = 0; round < (Product.fullCheck() ? 10 : 2); round++) {
                try (Server server = Server.startOnPort(port, data)) {
                    sender.awaitProgress();
                    server.process().kill();
                }
            }
            try (Server server = Server.startOnPort(port, data)) {
                sender.finish();
                sender.assertStoredExactlyOnce(server);
            }
        }
    }

    @Test
    void aDiskThatTakesNoMoreIsReportedAndHarmsNothing() {
        Assumptions.assumeTrue(Files.exists(Path.of("/usr/bin/prlimit")), "needs prlimit");
        try (Server server = Server.start(data);
                SteadySender sender = new SteadySender(server.url())) {
            sender.awaitProgress();

            limitFileSize(server, "4096");
            TestClient.Reply reply = new TestClient(server.url())
                    .push(new TestBatch("late", "a", 1, System.currentTimeMillis())
                            .cpu("m.A.x", 1)
                            .bytes());
            assertThat(reply.code()).isEqualTo(Status.Code.UNAVAILABLE);
            assertThat(reply.message()).contains("cannot write to " + data);
            await().atMost(Child.PATIENCE)
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> server.get("/healthz").statusCode() == 503);

            limitFileSize(server, "unlimited");
            sender.awaitProgress();
            sender.finish();
            sender.assertStoredExactlyOnce(server);
            assertThat(server.get("/healthz").statusCode()).isEqualTo(200);
        }
    }

    private static void limitFileSize(Server server, String bytes) {
        try (Child limit = Child.start(
                List.of("prlimit", "--pid", String.valueOf(server.process().pid()), "--fsize=" + bytes + ":"))) {
            limit.finish().orFail();
        }
    }
}
