package dev.dwell.server.http;

import static dev.dwell.server.TestBatch.MILLI;
import static dev.dwell.server.http.RunningServer.error;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.CallSpans;
import dev.dwell.protocol.v1.CallTotal;
import dev.dwell.protocol.v1.HookStatus;
import dev.dwell.protocol.v1.RequestCount;
import dev.dwell.protocol.v1.SlowCall;
import dev.dwell.protocol.v1.SlowFragment;
import dev.dwell.protocol.v1.StackFrame;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import io.grpc.Status;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls, tail samples and the reasons for having no requests, from the wire to the JSON. */
class CallsApiTest {
    private static final long START = System.currentTimeMillis() - 60_000;
    private static final List<String> ALL_HOOKS =
            List.of("servlet", "netty", "jdk-http-server", "grpc", "kafka", "scheduled", "methods");

    private static RunningServer running;
    private static TestClient client;

    @BeforeAll
    static void start(@TempDir Path data) {
        running = RunningServer.embedded(data, Tokens.NONE);
        client = running.client;
    }

    @AfterAll
    static void stop() {
        running.close();
    }

    private static TestBatch batch(String service, long sequence) {
        return new TestBatch(service, service + "-1", sequence, START + sequence * TestBatch.LENGTH_MS);
    }

    private static void push(TestBatch batch) {
        assertThat(client.push(batch.bytes()).code()).isEqualTo(Status.Code.OK);
    }

    private static CallTotal.Builder statement(String name, long count, long eachMs) {
        return CallTotal.newBuilder()
                .setKind("sql")
                .setName(name)
                .setCount(count)
                .setTotalNanos(count * eachMs * MILLI)
                .setMaxNanos(eachMs * MILLI)
                .setCaller(StackFrame.newBuilder()
                        .setClassName("com.shop.Orders")
                        .setMethod("list")
                        .setLine(12));
    }

    /** A request of 700 ms that runs one statement back to back, and is never seen in a snapshot. */
    private static TestBatch withStatement(
            TestBatch batch, long id, String name, int count, long eachMs, boolean tail) {
        CallSpans.Builder spans = CallSpans.newBuilder();
        for (int n = 0; n < count; n++) {
            spans.addCall(0).addTask(1).addOffset(n * eachMs * MILLI).addDurationNanos(eachMs * MILLI);
        }
        return batch.slow(id, "GET /orders", "", START + id, 700, 700, true, "unused")
                .with(request(slow -> slow.addCallTotals(statement(name, count, eachMs))
                        .setCallSpans(spans)
                        .setStatus("200")
                        .setTail(tail)));
    }

    /** Changes a batch's last slow request. */
    private static Consumer<Batch.Builder> request(UnaryOperator<SlowFragment.Builder> change) {
        return batch -> {
            int last = batch.getSlowRequestsCount() - 1;
            batch.setSlowRequests(last, change.apply(batch.getSlowRequests(last).toBuilder()));
        };
    }

    private static Consumer<Batch.Builder> spans(UnaryOperator<CallSpans.Builder> change) {
        return request(slow -> slow.setCallSpans(change.apply(slow.getCallSpans().toBuilder())));
    }

    private static Consumer<Batch.Builder> total(UnaryOperator<CallTotal.Builder> change) {
        return request(slow -> slow.setCallTotals(0, change.apply(slow.getCallTotals(0).toBuilder())));
    }

    private static Consumer<Batch.Builder> hooks(HookStatus.Builder hooks) {
        return batch -> batch.setAgent(AgentStatus.newBuilder().setHooks(hooks));
    }

    @Test
    void anNPlusOneAndASlowStatementOnOneLineAreDifferentGroups() {
        TestBatch batch = batch("two", 0).requests("GET /orders", 40);
        withStatement(batch, 1, "select a from lines", 300, 2, false);
        withStatement(batch, 2, "select a from orders", 1, 650, false);
        push(withStatement(batch, 3, "select a from orders", 1, 650, true));

        JsonNode list = client.api("slow-requests?service=two");
        assertThat(list.get("groups"))
                .map(group -> group.at("/dominantCall/pattern").asText() + " " + group.get("tail") + " "
                        + group.get("culprit").asText())
                .containsExactlyInAnyOrder(
                        "repeated false com.shop.Orders.list",
                        "slow false com.shop.Orders.list",
                        "slow true com.shop.Orders.list");
        assertThat(list.get("summary").asText())
                .startsWith("2 slow requests; 40 requests were counted")
                .contains("1 tail sample");
        assertThat(client.api("slow-requests?service=two&limit=2").findValuesAsText("id"))
                .containsExactly("two-1:2", "two-1:1");
        assertThat(client.api("slow-requests?service=two&tail=false")
                        .get("count")
                        .asInt())
                .isEqualTo(2);
        assertThat(client.api("slow-requests?service=two&call=l.nes").findValuesAsText("id"))
                .containsExactly("two-1:1");
        assertThat(client.api("slow-requests/two-1:3").get("tail").asBoolean()).isTrue();
        assertThat(client.api("slow-requests/two-1:1").at("/breakdown/io").asInt())
                .isEqualTo(600);
        assertThat(error(client.http().get("/api/v1/slow-requests?service=two&call=(")))
                .startsWith("400 '(' is not a regular expression");
    }

    @Test
    void endpointsAddTheirCallsUpAndRaiseFindingsWithNoSlowRequest() {
        for (int sequence = 0; sequence < 2; sequence++) {
            push(batch("sum", sequence)
                    .requests("GET /old", 5)
                    .with(whole -> whole.addRequestCounts(RequestCount.newBuilder()
                            .setName("GET /orders")
                            .setCount(10)
                            .setErrorCount(1)
                            .setTotalNanos(500 * MILLI)
                            .addCalls(statement("select a from lines", 300, 1).setRequests(10)))));
        }

        JsonNode endpoints = client.api("endpoints?service=sum").get("endpoints");
        assertThat(endpoints).map(one -> one.get("errors").asText()).containsExactly("2", "null");
        assertThat(endpoints.at("/0/calls/0/perRequest").asInt()).isEqualTo(30);
        assertThat(endpoints.at("/0/calls/0/msPerRequest").asInt()).isEqualTo(30);
        assertThat(endpoints.at("/0/calls/0/caller").asText()).isEqualTo("com.shop.Orders.list:12");
        assertThat(client.api("endpoints?service=sum&request=GET%20/old").get("endpoints"))
                .hasSize(1);
        assertThat(client.api("findings?service=sum").get("findings"))
                .map(one -> one.get("code").asText())
                .containsExactly("repeated-call");
        assertThat(client.api("slow-requests?service=sum").get("summary").asText())
                .isEqualTo("30 requests were counted, and none was slow.");
    }

    @Test
    void anOlderAgentsCallsAreStillRead() {
        push(batch("older", 0)
                .slow(1, "GET /", "", START, 700, 700, true, "unused")
                .with(request(slow -> slow.clearTasks()
                        .addCalls(SlowCall.newBuilder()
                                .setName("GET payments")
                                .setOffset(50 * MILLI)
                                .setDurationNanos(600 * MILLI)))));

        JsonNode request = client.api("slow-requests/older-1:1");
        assertThat(request.get("culprit").asText()).isEqualTo("[call: GET payments]");
        assertThat(request.at("/calls/0/totalMs").asInt()).isEqualTo(600);
        assertThat(request.get("status").isNull()).isTrue();
    }

    @Test
    void packagesThatTheAgentFindsLaterCountForEarlierRequests() {
        push(batch("grows", 0)
                .slow(1, "GET /", "", START, 0, 700, true, "reserve")
                .with(whole -> whole.setAgent(AgentStatus.newBuilder().addAppPackages("com.boot."))));
        push(batch("grows", 1)
                .slow(2, "GET /", "", START, 0, 700, true, "reserve")
                .with(whole -> whole.setAgent(AgentStatus.newBuilder().addAppPackages("com.shop."))));

        assertThat(client.api("slow-requests?service=grows").get("requests"))
                .map(one -> one.get("culprit").asText())
                .containsExactly("com.shop.Stock.reserve", "com.shop.Stock.reserve");
    }

    static Stream<Object[]> reasons() {
        HookStatus all = HookStatus.newBuilder().addAllEnabled(ALL_HOOKS).build();
        return Stream.of(
                reason("is not from Dwell's agent", batch -> {}),
                reason(
                        "has no hooks",
                        batch -> batch.setAgent(AgentStatus.newBuilder().setVersion("0.1"))),
                reason("dwell.hooks has switched off", hooks(HookStatus.newBuilder())),
                reason("leaves on only grpc", hooks(HookStatus.newBuilder().addEnabled("grpc"))),
                reason("switched itself off (servlet)", hooks(all.toBuilder().addFailed("servlet"))),
                reason("dwell.request.methods, or run under OpenTelemetry", hooks(all.toBuilder())),
                reason("(servlet), but no request ended", hooks(all.toBuilder().addFound("servlet"))));
    }

    private static Object[] reason(String words, Consumer<Batch.Builder> change) {
        return new Object[] {words, change};
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("reasons")
    void everyAnswerSaysWhyNoRequestWasCounted(String words, Consumer<Batch.Builder> change) {
        String service = "none" + words.hashCode();
        push(batch(service, 0).cpu("m.A.main", 42).with(change));

        for (String route : List.of("slow-requests", "endpoints", "findings")) {
            assertThat(client.api(route + "?service=" + service).get("notes"))
                    .filteredOn(note -> note.get("code").asText().equals("no-requests"))
                    .singleElement()
                    .satisfies(note -> assertThat(note.get("message").asText())
                            .startsWith("No request was counted: ")
                            .contains(words));
        }
    }

    static Stream<Object[]> malformedCalls() {
        return Stream.of(
                reason("columns of different lengths", spans(spans -> spans.addTask(1))),
                reason("not among its calls", spans(spans -> spans.setCall(0, 1))),
                reason("not among its calls", spans(spans -> spans.setCall(0, -1))),
                reason("more than a year", spans(spans -> spans.setOffset(0, Long.MIN_VALUE))),
                reason("negative count or time", total(call -> call.setCount(-1))),
                reason("the batch's stacks are malformed", total(call -> call.setStack(99))),
                reason("more than 16,384 characters", total(call -> call.setName("x".repeat(16_385)))),
                reason(
                        "counts for a request are malformed",
                        batch ->
                                batch.addRequestCounts(RequestCount.newBuilder().setErrorCount(-1))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("malformedCalls")
    void malformedCallsAreRefusedByName(String words, Consumer<Batch.Builder> change) {
        TestClient.Reply reply = client.push(withStatement(batch("bad", 0), 1, "select 1", 1, 5, false)
                .with(change)
                .bytes());

        assertThat(reply.code()).isEqualTo(Status.Code.INVALID_ARGUMENT);
        assertThat(reply.message()).contains(words);
    }
}
