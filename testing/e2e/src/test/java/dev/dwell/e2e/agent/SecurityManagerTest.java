package dev.dwell.e2e.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Result;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The policy lets the application serve on loopback, and neither use reflection nor touch a file. */
class SecurityManagerTest {
    private static final String TO_ALL = "grant { permission java.net.SocketPermission \"127.0.0.1\", \"accept\"; };";
    private static final String REFUSED = "dwell: The agent could not start: a security manager refused it";

    @TempDir
    Path folder;

    static Stream<Jdk> jdks() {
        return Jdk.all().stream().filter(jdk -> jdk.feature() < 24);
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("jdks")
    void oneThatMainInstallsNeedsNoGrant(Jdk jdk) throws IOException {
        assertProfiled(installedByMain(jdk));
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("jdks")
    @FullCheck
    void oneThatIsOnFromTheStartNeedsAGrantForTheJar(Jdk jdk) throws IOException {
        String toAgent = "grant codeBase \"%s\" { permission java.security.AllPermission; };"
                .formatted(Product.agentJar().toUri());

        assertProfiled(withPolicy(jdk, TO_ALL + toAgent).options("-Djava.security.manager"));
    }

    /** Solr 9's policy grants these to all code, but no access to the JDK's internal packages. */
    @Test
    @FullCheck
    void orAPolicyThatLetsItReadFilesAndMakeAClassLoader() throws IOException {
        String loaders = """
                grant {
                  permission java.io.FilePermission "<<ALL FILES>>", "read";
                  permission java.lang.RuntimePermission "createClassLoader";
                  permission java.lang.RuntimePermission "getClassLoader";
                  permission java.lang.RuntimePermission "getProtectionDomain";
                };""";

        assertProfiled(withPolicy(Jdk.current(), TO_ALL + loaders).options("-Djava.security.manager"));
    }

    @Test
    void withoutThatGrantTheAgentSaysSoAndTheApplicationServes() throws IOException {
        Jvm jvm = withPolicy(Jdk.current(), TO_ALL).options("-Djava.security.manager");
        try (Service service = new Service(jvm.agent("file=" + out()).start(Sandboxed.class))) {
            service.send("GET /pool");

            assertThat(service.process().finish().orFail().err()).contains(REFUSED, "java.security.AllPermission");
        }
    }

    @Test
    @FullCheck
    void aRecordingNeedsTheAgentToBeLoadedAlready() throws IOException {
        try (Service bare = new Service(installedByMain(Jdk.current()).start(Sandboxed.class))) {
            Result record = Cli.run("record", bare.process().pid(), "-d", "1s", "-o", folder.resolve("none.dwell"));

            assertThat(record.status()).isNotZero();
            assertThat(bare.process().finish().orFail().err()).contains(REFUSED, "-javaagent");
        }
        Path file = folder.resolve("some.dwell");
        try (Service loaded = new Service(installedByMain(Jdk.current()).agent().start(Sandboxed.class));
                Child record = Cli.start("record", loaded.process().pid(), "-d", "2m", "-o", file)) {
            record.awaitOutput("Recording ");
            loaded.send("GET /pool");
            record.signal("INT");
            record.finish().orFail();

            assertThat(new Recording(file).weight("Sandboxed.compute")).isPositive();
        }
    }

    @Test
    void theApplicationCannotBorrowTheAgentsPermissions() throws IOException {
        Result result = installedByMain(Jdk.current())
                .agent()
                .run(Sandboxed.class, "file=" + out() + ",start.wait=true")
                .orFail();

        assertThat(result.err()).contains("it was not called by the JVM");
        assertThat(out()).doesNotExist();
    }

    @Test
    void refusedByEntitlementsTheAgentStopsItsSamplersWithOneLine() throws IOException {
        Jvm jvm = installedByMain(Jdk.current())
                .agent("file=" + out(), "start.wait=true", "cpu.engine=timer", "upload.interval=1s");
        try (Child program = Puppets.ready(jvm.start(Entitlements.class))) {
            Path timers = Path.of("/proc/" + program.pid() + "/timers");
            assumeTrue(Files.exists(timers), "this kernel does not list timers");
            assertThat(timers).content().isNotEmpty();

            program.send("refuse");

            await().atMost(Child.PATIENCE).until(() -> Files.readString(timers).isEmpty());
            assertThat(program.finish().orFail().err().lines().filter(line -> !line.startsWith("WARNING")))
                    .containsExactly(
                            "dwell: The agent stops: Elasticsearch's entitlements refuse it threads and files");
        }
    }

    private void assertProfiled(Jvm jvm) {
        try (Service service = new Service(jvm.agent("file=" + out(), "slow.threshold=300ms", "start.wait=true")
                .start(Sandboxed.class))) {
            service.send("GET /pool");
            service.send("GET /thread");

            assertThat(service.process().finish().orFail().err()).doesNotContain("dwell: ");
        }
        Recording recording = new Recording(out());
        assertThat(recording.slow().path("requests"))
                .extracting(request -> request.path("name").asText())
                .containsExactlyInAnyOrder("GET /pool", "GET /thread");
        for (JsonNode endpoint : recording.read(List.of("endpoints")).path("endpoints")) {
            String name = endpoint.path("name").asText();
            assertThat(recording.weight("Sandboxed.compute", "--request", name))
                    .as(name)
                    .isBetween(450e6, 750e6);
        }
    }

    /** JDK 11 would take {@code allow} for a class's name. */
    private Jvm installedByMain(Jdk jdk) throws IOException {
        Jvm jvm = withPolicy(jdk, TO_ALL);
        return jdk.feature() > 11 ? jvm.options("-Djava.security.manager=allow") : jvm;
    }

    private Jvm withPolicy(Jdk jdk, String policy) throws IOException {
        assumeTrue(jdk.feature() < 24, "it has no security manager");
        return Jvm.on(jdk).options("-Djava.security.policy=" + Files.writeString(folder.resolve("policy"), policy));
    }

    private Path out() {
        return folder.resolve("out");
    }
}
