package dev.dwell.e2e.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.agent.Work;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Server;
import dev.dwell.server.TestClient;
import io.grpc.Status;
import io.pyroscope.PyroscopeAsyncProfiler;
import io.pyroscope.javaagent.PyroscopeAgent;
import io.pyroscope.labels.v2.LabelsSet;
import io.pyroscope.labels.v2.Pyroscope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Other tools' real clients. */
class OtherClientsTest {
    private static final int BUSY_MILLIS = 1500;

    private static Server server;

    @TempDir
    Path folder;

    /** Burns CPU under a label of Pyroscope's until its input ends. */
    public static final class Labelled {
        public static void main(String[] arguments) throws IOException {
            Thread worker = new Thread(() -> {
                while (true) {
                    PyroscopeAsyncProfiler.getAsyncProfiler()
                            .setTracingContext(7, Pyroscope.LabelsWrapper.registerConstant("GET /orders"));
                    Pyroscope.LabelsWrapper.run(new LabelsSet("tenant", "acme"), () -> Work.burnCpu(100));
                }
            });
            worker.setDaemon(true);
            worker.start();
            System.in.readAllBytes();
        }
    }

    public static final class BusyThenIdle {
        public static void main(String[] arguments) throws IOException {
            while (!PyroscopeAgent.isStarted()) {
                Work.sleep(10);
            }
            Work.burnCpu(3000);
            System.in.readAllBytes();
        }
    }

    public static final class Busy {
        public static void main(String[] arguments) {
            Work.burnCpu(BUSY_MILLIS);
        }
    }

    @BeforeAll
    static void start(@TempDir Path data) {
        server = Server.start(data);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void takesPyroscopesAgentWithItsLabels() {
        Jvm jvm = Jvm.on(Jdk.current())
                .options(
                        "-javaagent:" + Product.locationOf(PyroscopeAgent.class),
                        "-Dpyroscope.server.address=" + server.url(),
                        "-Dpyroscope.application.name=pyro",
                        "-Dpyroscope.labels=region=eu",
                        "-Dpyroscope.format=jfr",
                        "-Dpyroscope.upload.interval=1s");
        try (Child application = jvm.start(Labelled.class)) {
            await().atMost(Child.PATIENCE).untilAsserted(() -> {
                JsonNode share = server.api(
                        "share?service=pyro&label=region%3Deu&label=tenant%3Dacme&request=GET+/orders&pattern=burnCpu");
                assertThat(share.get("weight").asLong())
                        .as(application::toString)
                        .isGreaterThan(500_000_000);
                assertThat(share.get("share").asDouble()).isGreaterThan(0.9);
            });
        }
    }

    @Test
    void takesAsyncProfilersOtlpOverHttpAndGrpc() throws IOException {
        Assumptions.assumeTrue(
                System.getProperty("os.name").equals("Linux"), "the agent's jar has the library for Linux");
        Path output = folder.resolve("cpu.otlp");
        Jvm.on(Jdk.current())
                .options("-agentpath:" + asyncProfiler() + "=start,event=cpu,otlp,total,file=" + output)
                .run(Busy.class)
                .orFail();
        TestClient client = new TestClient(server.url());

        assertThat(client.http()
                        .post("/v1development/profiles?service=http", Files.readAllBytes(output))
                        .status()
                        .code())
                .isEqualTo(200);
        assertThat(client.call(
                                "opentelemetry.proto.collector.profiles.v1development.ProfilesService/Export",
                                Files.readAllBytes(output))
                        .join()
                        .code())
                .isEqualTo(Status.Code.OK);

        for (String service : List.of("http", "unknown_service")) {
            assertThat(server.api("share?pattern=burnCpu&service=" + service)
                                    .get("weight")
                                    .asDouble()
                            / 1e6)
                    .isCloseTo(BUSY_MILLIS, within(300.0));
        }
    }

    @Test
    void aTimerThatIsAskedToFireMoreOftenThanItCanIsNoted() throws IOException {
        Assumptions.assumeTrue(
                System.getProperty("os.name").equals("Linux"), "the agent's jar has the library for Linux");
        Path output = folder.resolve("cpu.jfr");
        Jvm.on(Jdk.current())
                .options("-agentpath:" + asyncProfiler() + "=start,event=ctimer,interval=200us,file=" + output)
                .run(Busy.class)
                .orFail();

        JsonNode top = Cli.json("top", output);
        assertThat(top.get("total").asDouble() / 1e6).isLessThan(BUSY_MILLIS);
        assertThat(top.get("notes").findValuesAsText("code")).contains("interval-under-tick");
    }

    private Path asyncProfiler() throws IOException {
        String platform = System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x64";
        try (JarFile agent = new JarFile(Product.agentJar().toFile())) {
            var library = agent.stream()
                    .filter(entry -> entry.getName().contains(platform + "/libasyncProfiler"))
                    .findFirst()
                    .orElseThrow();
            return Files.write(
                    folder.resolve("libasyncProfiler.so"),
                    agent.getInputStream(library).readAllBytes());
        }
    }

    @Test
    @FullCheck
    void takesThePeriodOfPyroscopesJfrEngineFromItsSampleRate() {
        Jvm jvm = Jvm.on(Jdk.current())
                .options(
                        "-javaagent:" + Product.locationOf(PyroscopeAgent.class),
                        "-Dpyroscope.server.address=" + server.url(),
                        "-Dpyroscope.application.name=pyro-jfr",
                        "-Dpyroscope.format=jfr",
                        "-Dpyroscope.profiler.type=JFR",
                        "-Dpyroscope.upload.interval=5s");
        try (Child application = jvm.start(BusyThenIdle.class)) {
            await().atMost(Child.PATIENCE).untilAsserted(() -> {
                JsonNode share = server.api("share?service=pyro-jfr&pattern=BusyThenIdle");
                assertThat(share.get("samples").asLong())
                        .as(application::toString)
                        .isPositive();
                assertThat(share.get("weight").asLong())
                        .isEqualTo(share.get("samples").asLong() * 10_000_000);
            });
        }
    }
}
