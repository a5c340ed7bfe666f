package dev.dwell.agent.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dwell.agent.call.EndpointCallBudget;
import dev.dwell.agent.call.EndpointCalls;
import dev.dwell.agent.config.Thresholds;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import dev.dwell.api.Request;
import dev.dwell.protocol.v1.CallTotal;
import dev.dwell.protocol.v1.RequestCount;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FoundRequestTest {
    private final Health health = new Health(new Log(line -> {}));
    private final RequestTracker tracker = TestTrackers.with("", health);

    private Map<String, Long> counts() {
        return tracker.drainCounts(place -> null).stream()
                .collect(Collectors.toMap(RequestCount::getName, RequestCount::getCount));
    }

    private void serve(String path, int status, Runnable handler) {
        FoundRequest found = tracker.foundHttp("GET", path);
        handler.run();
        found.leaveThread();
        found.endHttp(status, false);
    }

    private void query(String sql) {
        CallTimer timer = tracker.calls();
        timer.begin(timer.caller(), timer.names().sql(sql)).end(false);
    }

    @Test
    void aNameGivenByHandBeatsARouteWhichBeatsThePath() {
        serve("/a/1", 200, () -> {});
        serve("/a/1", 200, () -> tracker.running().route("/a/{name}"));
        serve("/a/1", 200, () -> {
            tracker.request("by hand").close();
            tracker.running().route("/a/{name}");
        });

        assertThat(counts()).isEqualTo(Map.of("GET /a/{id}", 1L, "GET /a/{name}", 1L, "by hand", 1L));
    }

    @Test
    void oneRouteHasANameForEachMethod() {
        for (String method : List.of("GET", "PUT", "GET", "BREW", "PUT", "GET")) {
            FoundRequest found = tracker.foundHttp(method, "/a/1");
            tracker.running().route("/a/{name:.+}");
            found.leaveThread();
            found.endHttp(200, false);
        }

        assertThat(counts()).isEqualTo(Map.of("GET /a/{name}", 3L, "PUT /a/{name}", 2L, "OTHER /a/{name}", 1L));
    }

    @Test
    void aRequestBegunByHandOutlastsItsHandler() {
        AtomicReference<Request> feed = new AtomicReference<>();
        serve("/feed", 200, () -> feed.set(tracker.begin("feed")));
        assertThat(counts()).isEmpty();

        feed.get().close();
        assertThat(counts()).isEqualTo(Map.of("feed", 1L));
    }

    @Test
    void eachRequestOfALoopInsideAJobIsCounted() {
        FoundRequest job = tracker.found("Job.run");
        IntStream.range(0, 5).forEach(i -> tracker.request("item").close());
        job.leaveThread();
        job.end("", false);

        assertThat(counts()).isEqualTo(Map.of("item", 5L));
    }

    @Test
    void aScanLeavesRoomForRoutesWhateverItIsAnswered() {
        Random random = new Random(1);
        for (int i = 0; i < 6000; i++) {
            String path =
                    "/" + random.ints(7, 'g', 'z').mapToObj(Character::toString).collect(Collectors.joining());
            serve(path, i % 2 == 0 ? 404 : 200, () -> {});
        }
        serve("/orders/1", 200, () -> tracker.running().route("/orders/{id}"));

        assertThat(counts())
                .hasSize(PathNames.MAX_SIBLINGS + 3)
                .containsEntry("GET [unmatched]", 3000L)
                .containsEntry("GET /{id}", 2960L)
                .containsEntry("GET /orders/{id}", 1L);
    }

    @Test
    void namesFromPathsAreBoundedHoweverTheyBranchAndComeBackWhenIdle() {
        for (char first = 'g'; first <= 'z'; first++) {
            for (char second = 'g'; second <= 'z'; second++) {
                serve("/" + first + "/" + second, 200, () -> {});
            }
        }
        assertThat(counts()).hasSize(EndpointCounters.MAX_PATH_NAMES + 1).containsEntry("[other]", 200L);

        counts();
        serve("/fresh", 200, () -> {});
        assertThat(counts()).containsOnlyKeys("GET /fresh");
    }

    @ParameterizedTest
    @CsvSource({
        "00-4BF92F3577B34DA6A3CE929D0E0E4736-00f067aa0ba902b7-01, 4bf92f3577b34da6a3ce929d0e0e4736",
        "00-00000000000000000000000000000000-00f067aa0ba902b7-01, ''",
        "00-<script>alert('not-a-trace-id')</-00f067aa0ba902b7-01, ''",
        "00-4bf92f3577b34da6a3ce929d0e0e4736, ''"
    })
    void onlyAValidTraceparentGivesATraceId(String header, String expected) {
        tracker.foundHttp("GET", "/").trace(header);

        assertThat(tracker.running().traceId()).isEqualTo(expected);
    }

    @Test
    void anEndpointSumsItsRequestsErrorsAndCalls() {
        serve("/a", 200, () -> IntStream.range(0, 7).forEach(i -> query("select " + i)));
        serve("/a", 503, () -> query("select 1"));
        serve("/a", 404, () -> {});

        RequestCount count = tracker.drainCounts(place -> null).get(0);
        assertThat(count.getErrorCount()).isEqualTo(1);
        assertThat(count.getCallsList())
                .extracting(CallTotal::getName, CallTotal::getCount, CallTotal::getRequests)
                .containsExactly(tuple("select ?", 8L, 2L));
    }

    @Test
    void aSpanIsACallOnlyWhereNoHookSawOne() {
        UnaryOperator<String> jdbc = Map.of("db.statement", "select 1")::get;
        serve("/a", 200, () -> {
            var around = tracker.beginCall(tracker.running());
            query("select 1");
            around.accept("SELECT", jdbc);
            tracker.beginCall(tracker.running()).accept("find", Map.of("db.system", "mongodb")::get);
        });

        assertThat(tracker.drainCounts(place -> null).get(0).getCallsList())
                .extracting(CallTotal::getKind, CallTotal::getCount)
                .containsExactlyInAnyOrder(tuple("sql", 1L), tuple("mongodb", 1L));
    }

    @ParameterizedTest
    @CsvSource({"5, 6, 20", "5, 90, 25", "100, 120, 200", "100, 300, 300"})
    void outliersBeginPastThePercentileAndTwiceTheMedian(long usualMs, long rareMs, long expectedMs) {
        Endpoint endpoint = new Endpoint(
                "a", Thresholds.NEVER, true, false, new EndpointCalls(new EndpointCallBudget(tracker.budgets), health));
        IntStream.range(0, 1000)
                .forEach(i -> endpoint.count((i % 25 == 0 ? rareMs : usualMs) * 1_000_000, false, false));
        endpoint.drain(place -> null);
        endpoint.learnTail();

        assertThat(endpoint.tailNanos()).isCloseTo(expectedMs * 1_000_000, withinPercentage(7));
    }
}
