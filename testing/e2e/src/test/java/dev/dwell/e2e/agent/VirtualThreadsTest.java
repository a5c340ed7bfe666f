package dev.dwell.e2e.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Result;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The expected waits are what the workload's threads measured with their own clock. */
class VirtualThreadsTest {
    private static final String WORK = VirtualWork.class.getName() + ".";
    private static final List<String> PARKS = List.of("stampedOnPlatform", "stamped", "reentrant", "pinned", "crowd");

    @TempDir
    Path out;

    private final Map<String, Double> waited = new HashMap<>();
    private double ranNanos;

    static Stream<Jdk> withVirtualThreads() {
        return Jdk.all().stream().filter(jdk -> jdk.feature() >= 21);
    }

    static Stream<Jdk> withoutVirtualThreads() {
        return Jdk.all().stream().filter(jdk -> jdk.feature() < 21);
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("withVirtualThreads")
    void waitsAndSamplesGoToTheirRequests(Jdk jdk) {
        Recording recording =
                record(jdk, "upload.interval=5m", "cpu.engine=" + (jdk.feature() >= 25 ? "jfr-cpu-time" : "auto"));
        Map<String, Double> byFrame = totals(recording.top("--type", "lock"));
        Map<String, Double> byRequest = totals(recording.top("--type", "lock", "--by", "request"));

        Stream.concat(PARKS.stream(), Stream.of("monitor")).forEach(name -> {
            assertThat(byFrame.get(WORK + name)).as(name).isCloseTo(waited.get(name), withinPercentage(20));
            assertThat(byRequest.get(name)).as(name).isCloseTo(waited.get(name), withinPercentage(20));
        });
        assertThat(byRequest.getOrDefault("idle", 0.0)).isLessThan(VirtualWork.STAGGER_MILLIS * 1e6 / 2);
        assertThat(byRequest.get("endless")).isBetween(waited.get("endless") / 2, ranNanos);
        assertThat(recording.top("--type", "lock", "--by", "object").findValuesAsText("name"))
                .contains("java.util.concurrent.locks.StampedLock", "java.util.concurrent.Semaphore$NonfairSync");
        assertTied(recording, "cpu", "left");
        assertTied(recording, "alloc", "right");
        assertTied(recording, "alloc", "outlived");
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("withVirtualThreads")
    @FullCheck
    void whatSpansBatchesCountsOnce(Jdk jdk) {
        Recording recording = record(jdk, "upload.interval=300ms", "cpu.engine=async");
        JsonNode locks = recording.top("--type", "lock");
        Map<String, Double> byRequest = totals(recording.top("--type", "lock", "--by", "request"));

        PARKS.forEach(
                name -> assertThat(byRequest.get(name)).as(name).isCloseTo(waited.get(name), withinPercentage(20)));
        for (String name : List.of("endless", "endlessMonitor")) {
            assertThat(byRequest.get(name)).as(name).isBetween(waited.get("endless") / 3, ranNanos);
            assertThat(totals(locks)).containsKey(WORK + name);
        }
        assertThat(locks.findValuesAsText("code")).contains("virtual-threads-monitor-class");
        assertThat(recording.top().findValuesAsText("code")).contains("virtual-threads-cut-stacks");
        assertTied(recording, "cpu", "right");
        assertTied(recording, "alloc", "outlived");
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("withoutVirtualThreads")
    void aStampedLockIsTimedOnOlderJdks(Jdk jdk) {
        assertThat(record(jdk)
                        .weight("VirtualWork.stampedOnPlatform", "--type", "lock", "--request", "stampedOnPlatform"))
                .isCloseTo(waited.get("stampedOnPlatform"), withinPercentage(20));
    }

    @Test
    @FullCheck
    void notesSayWhatIsMissingWithoutTheHook() {
        assumeTrue(Jdk.newest().feature() >= 21, "needs JDK 21");
        Recording recording = record(Jdk.newest(), "hooks=none", "events=alloc,lock,wall");

        assertThat(recording.top("--type", "alloc").findValuesAsText("code")).contains("virtual-threads-unattributed");
        assertThat(recording.top("--type", "lock").findValuesAsText("code")).contains("virtual-threads-locks-missed");
        assertThat(recording.top("--type", "wall").findValuesAsText("code")).contains("virtual-threads-unmounted");
    }

    /** A sample's stack shows which request's method it is in, so any other request is wrong. */
    private static void assertTied(Recording recording, String type, String name) {
        JsonNode top = recording.top("--type", type, "--by", "request", "--focus", "VirtualWork." + name);

        assertThat(totals(top).keySet()).as(type).isSubsetOf(name, "[no request]");
        assertThat(totals(top).get(name))
                .as("%s of %s", type, name)
                .isGreaterThan(0.9 * top.path("total").asDouble());
    }

    private Recording record(Jdk jdk, String... settings) {
        long start = System.nanoTime();
        Result run = Jvm.on(jdk)
                .agent(settings)
                .options("-Ddwell.file=" + out, "-Ddwell.start.wait=true")
                .options("-Djdk.virtualThreadScheduler.parallelism=3")
                .run(VirtualWork.class)
                .orFail();
        ranNanos = System.nanoTime() - start;
        assertThat(run.err()).isEmpty();
        run.out().lines().map(line -> line.split(" ", 2)).forEach(pair -> waited.put(pair[0], Double.valueOf(pair[1])));
        return new Recording(out);
    }

    private static Map<String, Double> totals(JsonNode top) {
        Map<String, Double> totals = new HashMap<>();
        top.path("frames")
                .forEach(row ->
                        totals.put(row.path("name").asText(), row.path("total").asDouble()));
        return totals;
    }
}
