package dev.dwell.e2e.diagnose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ResourceCommandsTest {
    @TempDir
    Path folder;

    private static JsonNode row(JsonNode report, String name) {
        return report.path("resources")
                .valueStream()
                .filter(row -> row.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aBusyJvmIsLimitedByCpuAndItsIdleNeighbourByNothing() {
        try (Child busy = DiagnoseTest.start(Jvm.on(Jdk.current()).options("-Xmx256m"), "spin");
                Child idle = Child.start(List.of("sleep", "120"))) {
            JsonNode patient = Cli.json("use", busy.pid(), "-d", "2s");
            JsonNode neighbour = Cli.json("use", idle.pid(), "-d", "1s");

            assertThat(patient.path("bottleneck").asText()).isEqualTo("cpu");
            assertThat(patient.at("/pools/0/name").asText()).isEqualTo("spinner-with-a-long-name-N");
            assertThat(patient.at("/pools/0/runQueue").asDouble()).isGreaterThan(1);
            assertThat(row(patient, "heap").at("/details/utilization").asText()).containsPattern("of 2\\d\\d MB");
            assertThat(neighbour.path("bottleneck").isNull()).isTrue();
            assertThat(row(neighbour, "heap").at("/details/utilization").asText())
                    .startsWith("unavailable: it is not a HotSpot JVM");
            assertThat(idle.isAlive()).isTrue();
        }
    }

    @Test
    void theAgentsReadingsGiveTheSameTable() throws IOException {
        try (Child busy = DiagnoseTest.start(
                Jvm.on(Jdk.current()).agent("file=" + folder, "upload.interval=1s", "start.wait=true"), "spin")) {
            org.awaitility.Awaitility.await().atMost(Child.PATIENCE).untilAsserted(() -> {
                JsonNode report = Cli.json("use", folder, "--from", "+1s");
                assertThat(report.path("bottleneck").asText()).isEqualTo("cpu");
                assertThat(report.at("/pools/0/name").asText()).isEqualTo("spinner-with-a-long-name-N");
                assertThat(busy.isAlive()).isTrue();
            });
        }
    }

    @Test
    void aProcessNearItsLimitOfDescriptors() {
        List<String> command = new ArrayList<>(List.of("bash", "-c", "ulimit -n 512 && exec \"$@\"", "bash"));
        command.addAll(Jvm.on(Jdk.current()).command(Faults.class, "descriptors"));
        try (Child child = Child.start(command)) {
            child.awaitOutput("ready");

            assertThat(Cli.json("use", child.pid(), "-d", "200ms")
                            .path("bottleneck")
                            .asText())
                    .isEqualTo("file-descriptors");
        }
    }

    @Test
    @FullCheck
    void aRealQuotaIsTheLimitAndItsThrottlingIsFound() throws IOException {
        Path group = Path.of(
                "/sys/fs/cgroup/cpu/dwell-test-" + ProcessHandle.current().pid());
        assumeTrue(
                Files.isWritable(group.resolveSibling("cpu.cfs_quota_us"))
                        && group.toFile().mkdir(),
                "needs root and cgroup v1; written readings cover the rule");
        try (Child child = DiagnoseTest.start(Jvm.on(Jdk.current()), "spin")) {
            Files.writeString(group.resolve("cpu.cfs_quota_us"), "20000");
            Files.writeString(group.resolve("cgroup.procs"), Long.toString(child.pid()));

            JsonNode report = Cli.json("use", child.pid(), "-d", "3s");

            assertThat(row(report, "cpu").at("/details/utilization").asText()).contains("of 0.20 CPUs");
            assertThat(DiagnoseTest.findings(report)).containsKey("cpu-throttled");
        } finally {
            org.awaitility.Awaitility.await().until(group.toFile()::delete);
        }
    }

    @Test
    void statCountsALiveProcess() {
        try (Child busy = DiagnoseTest.start(Jvm.on(Jdk.current()), "spin")) {
            Result result = Cli.run("stat", busy.pid(), "-d", "1s", "--json");
            assumeTrue(
                    !result.err().contains("not installed") && !result.err().contains("may not count"), result.err());

            assertThat(result.orFail().json().at("/runs/0/cpusUtilized").asDouble())
                    .isBetween(0.05, Runtime.getRuntime().availableProcessors() * 1.1);
        }
    }

    @Test
    void useReadsWhatSarPrints() throws IOException {
        assumeTrue(Files.exists(Path.of("/usr/bin/sar")), "sysstat is not installed");
        try (Child sar = Child.start(List.of("sar", "-A", "1", "2"))) {
            JsonNode report = Cli.json(
                    "use",
                    Files.writeString(
                            folder.resolve("sar.txt"), sar.finish().orFail().out()));

            assertThat(row(report, "cpu").path("utilization").asDouble(-1)).isBetween(0.0, 1.0);
            assertThat(row(report, "memory").path("utilization").asDouble(-1)).isBetween(0.001, 1.0);
        }
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    void threadsFindsDeadlocksAndStuckThreadsInALiveJvm(Jdk jdk) {
        try (Child child = DiagnoseTest.start(Jvm.on(jdk), "deadlock", "healthy", "readers")) {
            JsonNode report = Cli.json("threads", child.pid(), "--dumps", "2", "--interval", "300ms");

            assertThat(report.path("deadlocks")
                            .valueStream()
                            .map(cycle -> cycle.valueStream()
                                    .map(JsonNode::asText)
                                    .sorted()
                                    .collect(Collectors.joining(" ")))
                            .toList())
                    .isEqualTo(
                            jdk.feature() >= 25
                                    ? List.of("platform-a platform-b", "virtual-a virtual-b")
                                    : List.of("platform-a platform-b"));
            assertThat(report.path("stuck").toString())
                    .contains("platform-a", "ignored-reader")
                    .doesNotContain("client-with", "answered-reader");
        }
    }

    @Test
    void threadsDoesNotSignalWhatIsNotAJvm() {
        try (Child other = Child.start(List.of("sleep", "120"))) {
            assertThat(Cli.run("threads", other.pid()).err()).contains("is not a JVM");
            assertThat(other.isAlive()).isTrue();
        }
    }
}
