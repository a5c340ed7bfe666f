package dev.dwell.e2e.hooks;

import static dev.dwell.e2e.hooks.Recorded.assertText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.agent.HandOverCases;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Service;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The JDK's own ways of handing work over, on {@link HandOverCases}, with the agent alone. */
@ParameterizedClass
@MethodSource(Jdk.ALL)
record HandOversTest(Jdk jdk) {
    private static final String CASES = HandOverCases.class.getName();

    @TempDir
    static Path folder;

    private static Recorded recorded;
    private static Recording recording;
    private static String ownTasksOrder;

    @BeforeParameterizedClassInvocation
    static void record(Jdk jdk) {
        Path out = folder.resolve(jdk.toString());
        Jvm jvm = Recorded.plainJvm(jdk).agent("file=" + out, "events=cpu", "start.wait=true");
        try (Service service = new Service(jvm.start(HandOverCases.class, 16))) {
            ownTasksOrder = service.send("GET /own-tasks");
            Stream.of(
                            "chain",
                            "chain",
                            "chain",
                            "behind",
                            "fan-out",
                            "fork-join",
                            "default-pool",
                            "thread",
                            "subclass",
                            "stage",
                            "complete",
                            jdk.feature() >= 21 ? "virtual" : "nap")
                    .map(path -> service.begin("GET /" + path))
                    .toList()
                    .forEach(answer -> assertThat(answer.join().statusCode()).isEqualTo(200));
            List.of("shared-task", "delayed", "periodic", "outlive").forEach(path -> service.send("GET /" + path));
            service.process().awaitOutput("Computed");
            Collections.nCopies(40, "GET /in-turn").forEach(service::send);
            recorded = Recorded.atExit(service.process(), out);
            recording = new Recording(out);
        }
    }

    @Test
    void workOnAnyKindOfThreadIsFollowed() {
        for (String path : List.of("fan-out", "fork-join", "default-pool", "thread", "subclass")) {
            assertText(recorded.slow("GET /" + path).get(0), "culprit").isEqualTo(CASES + ".nap");
        }
    }

    @Test
    void workOnAVirtualThreadIsFollowedAndTheJdksOwnHelpersAreNot() {
        assumeTrue(jdk.feature() >= 21);
        JsonNode request = recorded.only("GET /virtual");

        assertText(request, "culprit").isEqualTo(CASES + ".nap");
        assertThat(request.path("threads")).hasSize(2);
    }

    @Test
    void theLastOfThreeChainsOnOneThreadWaitedInItsQueueBehindTheOthers() {
        JsonNode last = recorded.slow("GET /chain").stream()
                .max(Comparator.comparingDouble(
                        request -> request.path("durationMs").asDouble()))
                .orElseThrow();
        JsonNode detail =
                recording.read(List.of("slow"), "--id", last.path("id").asText());

        assertText(detail, "cause").isEqualTo("queued");
        assertThat(detail.path("queues")).anySatisfy(queue -> {
            assertText(queue, "pool").isEqualTo("reports-N");
            assertText(queue, "task").contains("HandOverCases");
            assertThat(queue.path("waitedMs").asDouble()).isGreaterThan(1.5 * HandOverCases.NAP_MILLIS);
            assertThat(queue.path("busyWith").toString()).contains("HandOverCases.nap");
        });
    }

    @Test
    void aTaskIsToldWhatItWaitedBehindThoughThatServesNoRequest() {
        JsonNode request = recorded.only("GET /behind");

        assertText(request, "cause").isEqualTo("queued");
        assertText(request.at("/queues/0"), "pool").isEqualTo("timer-N");
        assertThat(request.at("/queues/0/busyWith").toString()).contains("HandOverCases.cleanUp");
    }

    @Test
    void aTaskObjectThatAnotherPoolRunsMeanwhileStillWaitsInItsOwn() {
        JsonNode request = recorded.only("GET /shared-task");

        assertText(request, "cause").isEqualTo("queued");
        assertText(request.at("/queues/0"), "pool").isEqualTo("reports-N");
    }

    @Test
    void aDelayIsNoTimeInAQueue() {
        assertText(recorded.slow("GET /delayed").get(0), "cause").isEqualTo("wait");
    }

    @Test
    void aStageBelongsToTheRequestThatAddedItWhoeverCompletesTheFuture() {
        assertText(recorded.slow("GET /stage").get(0), "culprit").isEqualTo(CASES + ".nap");
    }

    @Test
    void aPeriodicTaskAndItsWorkerDoNotInheritTheRequestThatStartedThem() {
        assertThat(recording.weight("periodicRound")).isPositive();
        assertThat(recording.weight("periodicRound", "--request", "GET /periodic"))
                .isZero();
        assertThat(recording.weight("periodicRound", "--request", "GET /behind"))
                .isZero();
    }

    @Test
    void workThatOutlivesItsRequestStandsUnderEachStackThatHandedItOver() {
        double all = recording.weight("secondHop");

        assertThat(all).isPositive().isEqualTo(recording.weight("secondHop", "--request", "GET /outlive"));
        assertThat(recording.weight("secondHop", "--focus", "startLaterWork")).isZero();
        for (String hop : List.of("startLaterWork", "firstHop")) {
            assertThat(recording.weight("secondHop", "--stacked", "--focus", hop))
                    .isEqualTo(all);
        }
    }

    @Test
    void oneClassOfTaskHandedOverFromTwoLinesInTurnStandsUnderEach() {
        for (String what : List.of("Price", "Tax")) {
            assertThat(recording.weight("workOut" + what, "--stacked", "--focus", "askFor" + what))
                    .isPositive()
                    .isEqualTo(recording.weight("workOut" + what));
        }
    }

    @Test
    void theApplicationsTaskObjectsAreLeftAsTheyAre() {
        assertThat(ownTasksOrder).isEqualTo("013");
    }
}
