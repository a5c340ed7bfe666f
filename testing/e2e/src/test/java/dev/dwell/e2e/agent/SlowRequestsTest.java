package dev.dwell.e2e.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Recording;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** From the packaged agent to {@code dwell slow}, on {@link SlowCases}. Batches are short, so requests span several. */
@ParameterizedClass
@MethodSource(Jdk.ALL)
record SlowRequestsTest(Jdk jdk) {
    private static final String CASES = SlowCases.class.getName() + ".";

    @TempDir
    static Path folder;

    private static Recording recording;
    private static Map<String, JsonNode> byName;

    @BeforeParameterizedClassInvocation
    static void record(Jdk jdk) {
        Path out = folder.resolve(jdk.toString());
        Jvm.on(jdk)
                .agent(
                        "file=" + out,
                        "events=lock",
                        "start.wait=true",
                        "upload.interval=800ms",
                        "app.packages=" + SlowCases.class.getName(),
                        "slow.exclude=GET /events",
                        "slow.thresholds=GET /reports/*=1h,GET /search=100ms")
                .run(SlowCases.class)
                .orFail();
        recording = new Recording(out);
        byName = new HashMap<>();
        recording
                .slow()
                .path("requests")
                .forEach(request -> byName.put(request.path("name").asText(), request));
    }

    @Test
    void thresholdsAndExclusionsDecideWhatIsSlow() {
        assertThat(byName).containsKey("GET /search").doesNotContainKeys("GET /events", "GET /reports/daily");
        assertThat(byName.get("GET /search").path("thresholdMs").asInt()).isEqualTo(100);
    }

    @Test
    void everyBreakdownSumsToItsDuration() {
        assertThat(byName.values()).allSatisfy(request -> {
            double sum = StreamSupport.stream(request.path("breakdown").spliterator(), false)
                    .mapToDouble(JsonNode::asDouble)
                    .sum();
            assertThat(sum).isCloseTo(request.path("durationMs").asDouble(), within(0.01));
        });
    }

    @Test
    void aLockIsBlamedWithItsOwnerAndWhatThatWasDoing() {
        assertExplained("lockThenSleep", "lock", "reserve");
        JsonNode owner = detail("lockThenSleep").at("/lockOwners/0");

        assertThat(owner.path("thread").asText()).isEqualTo("restocker");
        assertThat(owner.path("stack").toString()).contains(CASES + "restock");
    }

    @Test
    void aBlockedReadIsIoThoughItsThreadIsRunnable() {
        assertExplained("readSocket", "io", "readSocket");
    }

    @Test
    void handedOverWorkStandsUnderThePlaceThatHandedItOver() {
        assertExplained("handOver", "wait", "nap");
        assertThat(texts(detail("handOver").path("stack"))).containsSubsequence(CASES + "nap", CASES + "handOver");
    }

    @Test
    void workOnAVirtualThreadIsFollowed() {
        assumeTrue(jdk.feature() >= 21);
        assertExplained("onVirtualThread", "wait", "nap");
    }

    @Test
    void overlappingTasksAreAllShownAndCountedOnce() {
        assertExplained("fanOut", "wait", "nap");
        assertThat(detail("fanOut").path("threads")).hasSize(4);
    }

    @Test
    void timeInAPoolsQueueIsQueued() {
        assertExplained("waitInQueue", "queued", "waitInQueue");
    }

    @Test
    void aRequestMayEndOnAnotherThreadAndBeforeItsTask() {
        assertExplained("endElsewhere", "wait", "nap");
        assertExplained("outlived", "wait", "nap");
        assertThat(byName.get("outlived").path("finished").asBoolean()).isTrue();
    }

    @Test
    void aStackOfTwoHundredKilobytesIsWhole() {
        List<String> stack = texts(detail("deep").path("stack"));

        assertThat(String.join("\n", stack).length()).isGreaterThan(200_000);
        assertThat(stack)
                .filteredOn(frame -> frame.endsWith("TwoHundredKilobytes"))
                .hasSize(SlowCases.DEEP_FRAMES);
        assertThat(stack).last().isEqualTo("java.lang.Thread.run");
        assertThat(Cli.run(
                                "slow",
                                folder.resolve(jdk.toString()),
                                "--id",
                                byName.get("deep").path("id").asText())
                        .orFail()
                        .out())
                .contains("Thread.sleep");
    }

    @Test
    void aDeadlockedRequestShowsUpUnfinishedWithItsThreadsNamed() {
        JsonNode stuck = byName.get("stuck");

        assertThat(stuck.path("finished").asBoolean()).isFalse();
        assertThat(stuck.path("cause").asText()).isEqualTo("lock");
        assertThat(texts(stuck.path("deadlock"))).containsExactlyInAnyOrder("stuck", "other-side");
    }

    @Test
    @FullCheck
    void aStormIsCountedWholeAndDoesNotCrowdOutAQuietEndpoint() {
        Path out = folder.resolve("storm " + jdk);
        Jvm.on(jdk)
                .agent("file=" + out, "events=none", "start.wait=true", "slow.max.exports=100", "upload.interval=5m")
                .run(Storm.class, 2000)
                .orFail();
        Recording storm = new Recording(out);

        assertThat(storm.read(List.of("summary")).findValues("slowCount"))
                .extracting(JsonNode::asInt)
                .containsExactlyInAnyOrder(Storm.MANY, Storm.FEW);
        JsonNode slow = storm.slow();
        assertThat(slow.path("requests")).hasSize(100);
        assertThat(slow.path("requests").findValuesAsText("name"))
                .filteredOn("GET /few"::equals)
                .hasSize(Storm.FEW);
        assertThat(slow.path("notes").findValuesAsText("code")).contains("dropped-slow-requests");
    }

    @Test
    @FullCheck
    void beforeJdk21SignalsSupplyTheStacksThatPausesCannot() {
        assumeTrue(jdk.feature() < 21);
        Path out = folder.resolve("signals " + jdk);
        Jvm.on(jdk)
                .agent("file=" + out, "events=lock", "start.wait=true", "slow.interval=20ms", "slow.max.active=40")
                .run(Storm.class, 12_000)
                .orFail();
        Recording storm = new Recording(out);
        String id = storm.slow("--request", "GET /few").at("/requests/0/id").asText();
        JsonNode tree = storm.read(List.of("slow"), "--id", id).path("tree");

        assertThat(tree.findValuesAsText("name")).contains(Storm.class.getName() + ".descend");
        // The pause budget alone pays for under a tenth of these stacks.
        assertThat(tree)
                .anyMatch(node -> node.path("name").asText().equals("java.lang.Thread.run")
                        && node.path("totalMs").asDouble() > 2500);
    }

    @ParameterizedTest
    @FullCheck
    @CsvSource({"dumps, -XX:+UsePerfData", "collections, -XX:-UsePerfData"})
    void theApplicationsOwnPausesDoNotUseUpTheBudgetForStacks(String pauses, String counters) {
        assumeTrue(jdk.feature() < 21);
        Path out = folder.resolve(pauses + " " + jdk);
        String program = ForeignPauses.class.getName();
        Jvm.on(jdk)
                .agent("file=" + out, "events=none", "start.wait=true", "slow.interval=20ms", "app.packages=" + program)
                .options("-Xmx1g", "-XX:+UseG1GC", counters)
                .run(ForeignPauses.class, pauses)
                .orFail();

        assertThat(new Recording(out)
                        .slow("--request", "after")
                        .path("requests")
                        .findValuesAsText("culprit"))
                .containsExactly(program + ".stall");
    }

    @Test
    void samplesOfVeryShortRequestsAreTiedToTheRightOne() {
        Path out = folder.resolve("short " + jdk);
        Jvm.on(jdk)
                .agent("file=" + out, "start.wait=true", "upload.interval=1s")
                .run(ShortRequests.class, 10_000, jdk.feature() >= 25 ? "virtual" : "pool")
                .orFail();
        Recording shorts = new Recording(out);
        double all = shorts.weight("ShortRequests.delta");

        assertThat(shorts.weight("ShortRequests.delta", "--request", "delta")).isGreaterThan(0.9 * all);
        assertThat(shorts.weight("ShortRequests.(alpha|beta|gamma)", "--request", "delta"))
                .isLessThan(0.05 * all);
    }

    @Test
    @FullCheck
    void aQuietServiceWakesTheWheelSeldomYetItsPausesAndOutliersAreSeen() {
        Path out = folder.resolve("rare " + jdk);
        List<Long> wakesAndPause = Jvm.on(jdk)
                .agent("file=" + out, "app.packages=" + RareOutliers.class.getName())
                .run(RareOutliers.class)
                .orFail()
                .out()
                .lines()
                .map(Long::valueOf)
                .toList();
        Recording rare = new Recording(out);

        assertThat(wakesAndPause.get(0)).isBetween(5L, 15L);
        assertThat(rare.slow("--request", "after a collection").path("requests"))
                .singleElement()
                .matches(request -> request.at("/breakdown/gc").asDouble() < wakesAndPause.get(1) / 2.0);
        assertThat(rare.slow("--request", "usual").path("requests").findValuesAsText("culprit"))
                .containsExactlyElementsOf(Collections.nCopies(3, RareOutliers.class.getName() + ".stall"));
    }

    private static void assertExplained(String name, String cause, String culprit) {
        JsonNode request = byName.get(name);
        assertThat(List.of(
                        request.path("cause").asText(), request.path("culprit").asText()))
                .as("%s", request)
                .containsExactly(cause, CASES + culprit);
    }

    private static JsonNode detail(String name) {
        return recording.read(
                List.of("slow"), "--id", byName.get(name).path("id").asText());
    }

    private static List<String> texts(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false)
                .map(JsonNode::asText)
                .toList();
    }
}
