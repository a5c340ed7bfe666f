package dev.dwell.e2e.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Result;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** One JVM records every type at once; the right amounts are the workload's own. */
@ParameterizedClass
@MethodSource(Jdk.ALL)
record ProfileTypesTest(Jdk jdk) {
    @TempDir
    static Path folder;

    private static Recording recording;
    private static Result run;

    @BeforeParameterizedClassInvocation
    static void record(Jdk jdk) {
        Path out = folder.resolve(jdk.toString());
        run = Jvm.on(jdk)
                .agent("file=" + out, "events=cpu,alloc,lock,wall,exception", "start.wait=true", "upload.interval=5m")
                .options(
                        "-Xmx512m",
                        "-XX:+UseG1GC",
                        "-Ddwell.cpu.engine=" + (jdk.feature() >= 25 ? "jfr-cpu-time" : "auto"))
                .run(EveryType.class)
                .orFail();
        recording = new Recording(out);
    }

    @Test
    void theAgentPrintsNothing() {
        assertThat(run.err()).isEmpty();
    }

    @Test
    void cpuIsWeighedByTimeWithWholeStacks() {
        JsonNode top = recording.top();

        assertThat(top.path("event").asText())
                .isEqualTo(jdk.feature() >= 25 ? "jdk.CPUTimeSample" : "jdk.ExecutionSample");
        assertThat(recording.weight("EveryType.main", "--focus", "EveryType.descend"))
                .isCloseTo(EveryType.CPU_MILLIS * 1e6, withinPercentage(20));
    }

    @Test
    void nativeCodeAndTheJvmsOwnThreadsAreInTheProfile() {
        List<String> frames = recording.top().findValuesAsText("name");

        assertThat(frames).contains("java.util.zip.Deflater.deflate");
        if (jdk.feature() >= 25) {
            assertThat(frames).contains("[JVM: GC]", "[JVM: JIT]");
        } else {
            assertThat(frames).contains("Java_java_util_zip_Deflater_deflateBytesBytes");
            assertThat(recording.top("--thread", "GC Thread").path("total").asLong())
                    .isPositive();
            assertThat(recording.top("--thread", "Compiler").path("total").asLong())
                    .isPositive();
        }
    }

    @Test
    void allocationIsInBytesWithItsClass() {
        assertThat(weightOf("long[]", "alloc", "allocate"))
                .isCloseTo((double) EveryType.ALLOCATED_BYTES, withinPercentage(25));
    }

    @Test
    void lockTimeHasTheLocksClassAndNoIdleParking() {
        assertThat(weightOf("EveryType$Ledger", "lock", "monitor"))
                .isBetween(EveryType.lockNanos() * 0.8, nanosOf("monitor"));
        assertThat(weightOf("ReentrantLock$NonfairSync", "lock", "lock"))
                .isBetween(EveryType.lockNanos() * 0.8, nanosOf("lock"));
        assertThat(recording.weight("ThreadPoolExecutor.getTask", "--type", "lock"))
                .isLessThan(1e8);
    }

    @Test
    @FullCheck
    void aWaitForALockThatOutlastsSeveralBatchesCountsOnce() {
        Path out = folder.resolve("long " + jdk);
        Result waited = Jvm.on(jdk)
                .agent("file=" + out, "events=lock", "start.wait=true", "upload.interval=1s")
                .run(LongWaits.class)
                .orFail();
        double nanos = Double.parseDouble(waited.out().strip());
        Recording waits = new Recording(out);

        assertThat(List.of(
                        waits.weight("LongWaits.enterMonitor", "--type", "lock", "--request", "monitor"),
                        waits.weight("LongWaits.takeLock", "--type", "lock"),
                        waits.weight("LongWaits.waitForEver", "--type", "lock")))
                .allSatisfy(weight -> assertThat(weight).isBetween(nanos * 0.45, nanos * 1.4));
    }

    @Test
    void wallTimeIncludesSleepAndHasTheThreadsState() {
        assertThat(recording
                        .top("--type", "wall", "--by", "state", "--focus", "EveryType.nap")
                        .at("/frames/0/name")
                        .asText())
                .containsIgnoringCase("sleeping");
        assertThat(recording.weight("EveryType.nap", "--type", "wall")).isCloseTo(nanosOf("nap"), withinPercentage(35));
    }

    @Test
    void exceptionsAreCountedWithTheirClass() {
        assertThat(weightOf("OutOfStock", "exception", "throw")).isEqualTo(EveryType.EXCEPTIONS);
    }

    @Test
    void aRequestItsTraceAndItsLabelSelectTheSameSamples() {
        double inMethod = recording.weight("EveryType.descend");

        assertThat(List.of(
                        recording.top("--request", "compute"),
                        recording.top("--trace", "trace-of-compute"),
                        recording.top("--label", "step=compute")))
                .allSatisfy(top -> assertThat(top.path("total").asDouble() - withoutStack(top))
                        .isCloseTo(inMethod, withinPercentage(5)));
    }

    @Test
    void aStormOfExceptionsIsThrottledAndScaledBack() {
        Path out = folder.resolve("storm " + jdk);
        Jvm.on(jdk)
                .agent("file=" + out, "events=exception", "start.wait=true")
                .run(EveryType.class, "storm")
                .orFail();
        JsonNode top = new Recording(out).top("--type", "exception");

        assertThat(top.path("total").asDouble()).isCloseTo(EveryType.EXCEPTION_STORM, withinPercentage(15));
        assertThat(top.path("samples").asInt()).isLessThan(EveryType.EXCEPTION_STORM);
        assertThat(top.findValuesAsText("code")).contains("throttled");
    }

    /** Such samples belong to a request, and to no method. */
    private static double withoutStack(JsonNode top) {
        return top.path("frames")
                .valueStream()
                .filter(frame -> frame.path("name").asText().startsWith("["))
                .mapToDouble(frame -> frame.path("self").asDouble())
                .sum();
    }

    private static double weightOf(String className, String type, String request) {
        JsonNode heaviest = recording
                .top("--type", type, "--request", request, "--by", "object")
                .at("/frames/0");
        assertThat(heaviest.path("name").asText()).endsWith(className);
        return heaviest.path("total").asDouble();
    }

    private static double nanosOf(String request) {
        return run.out()
                .lines()
                .filter(line -> line.startsWith(request + " "))
                .mapToDouble(line -> Double.parseDouble(line.split(" ")[1]))
                .sum();
    }
}
