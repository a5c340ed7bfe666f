package dev.dwell.agent.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import dev.dwell.agent.call.CallNames;
import dev.dwell.agent.call.EndpointCallBudget;
import dev.dwell.agent.call.EndpointCalls;
import dev.dwell.agent.config.Thresholds;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import dev.dwell.api.Request;
import dev.dwell.api.Scope;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.RequestCount;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class RequestTrackerTest {
    private final Health health = new Health(new Log(line -> {}));
    private final RequestTracker tracker = tracker("");

    private RequestTracker tracker(String settings) {
        return TestTrackers.with(settings, health);
    }

    @Test
    void anInnerRequestNeitherEndsNorRenamesTheOuterOne() {
        Request outer = tracker.request("outer");
        tracker.request("inner").name("renamed").label("k", "v").close();

        assertThat(tracker.current()).isSameAs(outer);
        assertThat(((TrackedRequest) outer).labels()).isEqualTo(Map.of("k", "v"));
        outer.close();
        outer.close();
        assertThat(tracker.current()).isNull();
        assertThat(tracker.drainCounts(place -> null))
                .singleElement()
                .matches(count -> count.getName().equals("outer") && count.getCount() == 1);
    }

    @Test
    void aLoopThatForgetsOneRequestStillCountsTheOthers() {
        for (int i = 0; i < 100; i++) {
            Request request = tracker.request("message");
            if (i != 10) {
                request.close();
            }
        }
        AgentStatus.Builder status = AgentStatus.newBuilder();
        tracker.unclosed().report(status);

        assertThat(tracker.drainCounts(place -> null).get(0).getCount()).isEqualTo(99);
        assertThat(status.getNotes(0).getMessage()).startsWith("A request was not closed: message");
        assertThat(tracker.open().list()).isEmpty();
    }

    @Test
    void aRequestClosedElsewhereLeavesItsOwnThreadFree() {
        Request first = tracker.request("first");
        CompletableFuture.runAsync(first::close).join();

        assertThat(tracker.current()).isNull();
        assertThat(tracker.request("second")).isInstanceOf(TrackedRequest.class);
    }

    @Test
    void aFailedCallIsAnErrorThoughItsRequestEndsBeforeTheFutureHasToldTheHook() {
        Request request = tracker.request("job");
        OpenCall call = tracker.calls().beginAsync(tracker.calls().caller(), CallNames.of("http", "GET host/"));
        call.leaveThread(false);
        CompletableFuture<String> answer = new CompletableFuture<>();
        call.endWith(answer, result -> false);
        // A future runs its last stage first.
        CompletableFuture<?> unused = answer.whenComplete((result, thrown) -> request.close());
        answer.completeExceptionally(new IllegalStateException());

        assertThat(tracker.drainCounts(place -> null).get(0).getCallsList())
                .singleElement()
                .matches(total -> total.getCount() == 1 && total.getErrors() == 1, "one call, which failed");
    }

    @Test
    void eachOfAHundredQuickStatementsHasItsCaller() {
        try (TrackedRequest request = (TrackedRequest) tracker.request("job")) {
            for (int i = 0; i < 100; i++) {
                tracker.calls()
                        .begin(tracker.calls().caller(), CallNames.of("sql", "call step" + i))
                        .end(false);
            }

            assertThat(request.calls().sums()).hasSize(100).allMatch(sum -> sum.origin() != null);
        }
    }

    @Test
    void scopesMayCloseOutOfOrder() {
        Request a = tracker.follow(() -> "a");
        Request b = tracker.follow(() -> "b");
        Scope inA = a.attach();
        Scope inB = b.attach();
        inA.close();
        assertThat(tracker.current()).isSameAs(b);
        inB.close();
        assertThat(tracker.current()).isNull();
    }

    @Test
    void nullsAndHugeTextsAreTakenInStride() {
        TrackedRequest request = (TrackedRequest) tracker.request(null);
        request.name(null).label(null, "v").label("k", null).trace(null, null);
        IntStream.range(0, 100).forEach(i -> request.label("k" + i, "v".repeat(5000)));

        assertThat(request.name()).isEqualTo("[unnamed]");
        assertThat(request.labels())
                .hasSize(64)
                .allSatisfy((key, value) -> assertThat(value).hasSize(1024));
    }

    @Test
    void concurrentRequestsAreEachCountedOnceThoughTheCountsAreDrainedMeanwhile() throws InterruptedException {
        List<Thread> threads = Stream.generate(() -> new Thread(() -> {
                    for (int i = 0; i < 50_000; i++) {
                        tracker.request("name " + i % 7).close();
                    }
                }))
                .limit(4)
                .toList();
        threads.forEach(Thread::start);
        long counted = 0;
        for (Thread thread : threads) {
            do {
                thread.join(1);
                counted += tracker.drainCounts(place -> null).stream()
                        .mapToLong(RequestCount::getCount)
                        .sum();
            } while (thread.isAlive());
        }
        counted += tracker.drainCounts(place -> null).stream()
                .mapToLong(RequestCount::getCount)
                .sum();

        assertThat(counted).isEqualTo(200_000);
        assertThat(tracker.open().list()).isEmpty();
    }

    @Test
    void namesBeyondTheLimitAreCountedTogetherUntilOthersFallIdle() {
        IntStream.range(0, 1200).forEach(i -> tracker.request("/orders/" + i).close());

        assertThat(tracker.drainCounts(place -> null)).hasSize(1001).last().matches(other -> other.getCount() == 200);
        assertThat(health.drops(Drop.REQUEST_NAMES)).isEqualTo(200);
        tracker.drainCounts(place -> null);
        tracker.request("fresh").close();
        assertThat(tracker.drainCounts(place -> null))
                .extracting(RequestCount::getName)
                .containsExactly("fresh");
    }

    @Test
    void aRequestsTasksAreBounded() {
        TrackedRequest request = (TrackedRequest) tracker.request("fan out");
        IntStream.range(0, 5000).forEach(i -> tracker.handOver());

        assertThat(request.tasks()).hasSize(TaskList.MAX_TASKS);
        assertThat(request.taskList.isComplete(Long.MAX_VALUE)).isFalse();
    }

    @Test
    void onlyASlowRequestHasALink() {
        RequestTracker linking = tracker("server=http://dwell:4141/,slow.thresholds=slow=1ms,slow.threshold=1h");
        Request slow = linking.follow(() -> "slow");

        await().until(() -> !linking.link(slow).isEmpty());
        assertThat(linking.link(slow)).containsEntry("dwell.slow.url", "http://dwell:4141/slow/instance:1");
        assertThat(linking.link(linking.follow(() -> "fast"))).isEmpty();
    }

    @Property(seed = "1", tries = 300)
    void aLatencyIsKeptToWithinFourPercent(@ForAll @LongRange(min = 5_000, max = 7_200_000_000_000L) long nanos) {
        Endpoint endpoint = new Endpoint(
                "name",
                Thresholds.NEVER,
                false,
                false,
                new EndpointCalls(new EndpointCallBudget(tracker.budgets), health));
        endpoint.count(nanos, false, false);

        assertThat(endpoint.drain(place -> null).getLatencyNanos(0)).isCloseTo(nanos, withinPercentage(4));
    }
}
