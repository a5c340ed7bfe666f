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
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each rule on a real JVM with that fault planted. */
class DiagnoseTest {
    @TempDir
    Path folder;

    static Child start(Jvm jvm, String... faults) {
        Child child = jvm.start(Faults.class, (Object[]) faults);
        child.awaitOutput("ready");
        return child;
    }

    static Map<String, JsonNode> findings(JsonNode result) {
        Map<String, JsonNode> byCode = new LinkedHashMap<>();
        result.path("findings")
                .forEach(finding -> byCode.put(finding.path("code").asText(), finding));
        return byCode;
    }

    private static Map<String, JsonNode> diagnose(Jvm jvm, String... faults) {
        try (Child child = start(jvm, faults)) {
            return findings(Cli.json("diagnose", child.pid(), "-d", "6s", "--app", "dev.dwell.e2e.diagnose"));
        }
    }

    private static void assertFound(Map<String, JsonNode> findings, String code, String frame) {
        assertThat(findings).containsKey(code);
        assertThat(findings.get(code).path("frames").toString()).contains(frame);
        assertThat(findings.get(code).path("advice").asText()).isNotEmpty();
    }

    @Test
    void aSaturatedCpuAndItsHotSpotUnderLibraryCode() {
        Map<String, JsonNode> findings = diagnose(Jvm.on(Jdk.current()), "spin");

        assertFound(findings, "cpu-saturated", "Faults.price");
        assertFound(findings, "hot-spot", "Faults.price");
        assertThat(findings.get("hot-spot").path("severity").asText()).isEqualTo("high");
    }

    @Test
    @FullCheck
    void pointerChasing() {
        Map<String, JsonNode> findings = diagnose(
                // Once the lookup is inlined, the JIT may put its misses down to the caller's line.
                Jvm.on(Jdk.current()).options("-XX:CompileCommand=dontinline,java.util.HashMap::getNode"), "chase");

        assertFound(findings, "memory-stalled", "Faults.lookUp");
        assertThat(findings.get("memory-stalled").path("message").asText()).contains("pointer chasing");
    }

    @Test
    @FullCheck
    void allocationThatDrivesGcThroughGrowingBuffers() {
        Map<String, JsonNode> findings = diagnose(Jvm.on(Jdk.current()).options("-XX:+UseSerialGC", "-Xmx64m"), "grow");

        assertFound(findings, "allocation-pressure", "render");
        assertFound(findings, "growing-buffers", "render");
        assertThat(findings.get("allocation-pressure")
                        .at("/evidence/gcPauseShare")
                        .asDouble())
                .isPositive();
        assertThat(findings.get("allocation-pressure")
                        .at("/evidence/classes")
                        .fieldNames()
                        .next())
                .isEqualTo("byte[]");
    }

    @Test
    void aContendedLockAStarvedPoolAndANativeLeakTogether() {
        Map<String, JsonNode> findings = diagnose(
                Jvm.on(Jdk.current()).options("-Xmx64m", "-XX:MaxDirectMemorySize=2g"), "lock", "starve", "leak");

        assertFound(findings, "lock-contention", "Faults.reserve");
        assertThat(findings)
                .containsKeys("pool-starved", "native-memory-growth")
                .doesNotContainKey("allocation-pressure");
        assertThat(findings.get("pool-starved").at("/evidence/pool").asText()).isEqualTo("pool-1-thread-N");
    }

    @ParameterizedTest
    @MethodSource(Jdk.ALL)
    @FullCheck
    void aForkJoinPoolThatParksAndUnparks(Jdk jdk) {
        Map<String, JsonNode> findings = diagnose(Jvm.on(jdk), "fork-join");

        assertThat(findings).containsKey("fork-join-churn");
        // The tasks are empty, so the pool has most of the time.
        assertThat(findings.get("fork-join-churn").at("/evidence/share").asDouble())
                .isGreaterThan(0.5);
    }

    @Test
    @FullCheck
    void anExceptionStorm() {
        assertFound(diagnose(Jvm.on(Jdk.current()), "throw"), "exception-storm", "Faults.parse");
    }

    @Test
    @FullCheck
    void aPinnedVirtualThread() {
        assumeTrue(Jdk.newest().feature() >= 21, "virtual threads need JDK 21");

        assertFound(diagnose(Jvm.on(Jdk.newest()), "pin"), "virtual-threads-pinned", "NeverInitialised");
    }

    @ParameterizedTest
    @MethodSource(Jdk.NEWEST_OR_ALL)
    void aHealthyProgramHasNoUrgentFinding(Jdk jdk) {
        assertThat(diagnose(Jvm.on(jdk), "healthy").values())
                .noneMatch(finding -> finding.path("severity").asText().equals("high"));
    }

    @Test
    @FullCheck
    void stoppedAtOnceItStillAnswersFromWhatItHas() {
        try (Child child = start(Jvm.on(Jdk.current()), "spin");
                Child command = Cli.start("diagnose", child.pid(), "-d", "10h", "--json")) {
            command.awaitOutput("Recording .* of");
            command.signal("TERM");
            assertThat(command.finish().orFail().json().path("notes").toString())
                    .contains("stopped early")
                    .doesNotContain("process-ended");
        }
    }

    @Test
    @FullCheck
    void aShortRecordingByABiasedSamplerIsNotTrusted() {
        Path file = folder.resolve("short.dwell");
        try (Child child = start(Jvm.on(Jdk.current()), "spin")) {
            Cli.run("record", child.pid(), "-d", "1s", "-i", "50ms", "--engine", "jfr", "-e", "cpu", "-o", file)
                    .orFail();
        }

        assertThat(findings(Cli.json("diagnose", file))).containsKeys("recording-too-short", "recording-biased");
    }

    @Test
    @FullCheck
    void aRecordingThatEndsBeforeJfrsFirstSampleIsNotTrustedEither() {
        Path file = folder.resolve("empty.dwell");
        try (Child child = start(Jvm.on(Jdk.current()), "spin")) {
            Cli.run("record", child.pid(), "-d", "100ms", "-i", "1s", "--engine", "jfr", "-e", "cpu", "-o", file)
                    .orFail();
        }

        assertThat(findings(Cli.json("diagnose", file))).containsKeys("recording-too-short", "recording-biased");
    }

    /** With hardware counters, the real pair too. */
    @Test
    void correlateConfirmsTheFrameThatFaultsPagesAndSpendsTimeOnIt() {
        Path file = folder.resolve("both.dwell");
        try (Child child = start(Jvm.on(Jdk.current()).options("-XX:MaxDirectMemorySize=200m"), "touch")) {
            Cli.run("record", child.pid(), "-d", "5s", "-e", "cpu,page-faults", "-o", file)
                    .orFail();
            Result counters = Cli.run(
                    "record",
                    child.pid(),
                    "-d",
                    "3s",
                    "-e",
                    "cycles,cache-misses",
                    "-o",
                    folder.resolve("counters.dwell"));
            if (counters.status() == 0) {
                assertThat(Cli.json("correlate", folder.resolve("counters.dwell"))
                                .path("typeB")
                                .asText())
                        .isEqualTo("cycles");
            } else {
                assertThat(counters.err()).contains("page-faults");
            }
        }

        JsonNode first = Cli.json("correlate", file, "--by", "app", "--app", "dev.dwell.e2e")
                .at("/frames/0");

        assertThat(first.path("name").asText()).endsWith("Faults.touchFreshPages");
        assertThat(first.path("confirmed").asBoolean()).isTrue();
    }
}
