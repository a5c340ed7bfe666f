package dev.dwell.server.source;

import static dev.dwell.server.TestClient.pairs;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.dwell.core.profile.Context;
import dev.dwell.formats.json.Json;
import dev.dwell.protocol.v1.AgentNote;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What files and both stores must answer. The expected values are literal. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class SourceContract {
    /** Half an hour ago, so that a store's default range covers what the tests put. */
    protected static final long T = System.currentTimeMillis() - 1_800_000;

    private static final String AWKWARD = "<b>'\"\\?%&={p0:String}@samples\t\n\0é😀";

    protected String service;

    /** Returns whether the batch was known already. */
    protected abstract boolean put(TestBatch batch);

    protected abstract Object answer(String route, Map<String, List<String>> parameters);

    @BeforeEach
    void nameService() {
        service = "shop-" + UUID.randomUUID();
    }

    protected final TestBatch batch(String instance, long sequence, long offsetMs) {
        return new TestBatch(service, service + instance, sequence, T + offsetMs);
    }

    protected final Map<String, List<String>> parameters(Object... namesAndValues) {
        Map<String, List<String>> parameters = new HashMap<>(Map.of("service", List.of(service)));
        for (int at = 0; at < namesAndValues.length; at += 2) {
            parameters.put((String) namesAndValues[at], List.of(namesAndValues[at + 1].toString()));
        }
        return parameters;
    }

    protected final JsonNode ask(String route, Object... namesAndValues) {
        return TestClient.json(Json.bytes(answer(route, parameters(namesAndValues))));
    }

    protected final long total(Object... namesAndValues) {
        return ask("top", namesAndValues).get("total").asLong();
    }

    @Test
    void sumsStacksOverBatchesAndInstancesAndKeepsTypesAndServicesApart() {
        put(batch("a", 1, 0)
                .cpu("m.A.main;m.A.x", 30)
                .cpu("m.A.main;m.A.y", 5)
                .sample("alloc", "m.A.main;m.A.y", 4096, Context.NONE));
        put(batch("b", 1, 0).cpu("m.A.main;m.A.x", 12).cpu("m.A.main", 1));
        put(new TestBatch(service + "-other", service + "c", 1, T).cpu("m.A.main;m.A.x", 1000));

        assertThat(pairs(ask("top").get("frames"), "name", "self"))
                .containsExactly("m.A.x=42", "m.A.y=5", "m.A.main=1");
        assertThat(ask("flame").get("weight")).hasToString("[48,48,42,5]");
        assertThat(ask("share", "pattern", "A.y").get("weight").asLong()).isEqualTo(5);
        assertThat(pairs(ask("calls", "frame", "m.A.main").get("callees"), "name", "weight"))
                .containsExactly("m.A.x=42", "m.A.y=5");
        assertThat(total("type", "alloc")).isEqualTo(4096);
    }

    @Test
    void aLevelIsEachRunningJvmsLatestAndIsNeverSummedOverTime() {
        put(batch("replaced", 1, 0).sample("heap", "m.A.x", 90_000, Context.NONE));
        put(batch("a", 1, 20_000).sample("heap", "m.A.x", 100, Context.NONE));
        put(batch("b", 1, 25_000).sample("heap", "m.A.y", 7, Context.NONE));
        put(batch("a", 2, 30_000).sample("heap", "m.A.x", 300, Context.NONE));
        put(batch("a", 3, 40_000).cpu("m.A.x", 1));

        assertThat(pairs(ask("top", "type", "heap").get("frames"), "name", "self"))
                .containsExactly("m.A.x=300", "m.A.y=7");
        assertThat(total("type", "heap", "to", T + 31_000)).isEqualTo(100);
        assertThat(total("type", "heap", "instance", service + "replaced")).isEqualTo(90_000);
    }

    @Test
    void handedOverWorkIsStackedOnlyWhenAskedFor() {
        put(batch("a", 1, 0).cpu("m.A.main;[dwell: hop];m.B.run;m.B.x", 30).cpu("m.B.run;m.B.x", 10));

        assertThat(pairs(ask("top", "sort", "total").get("frames"), "name", "total"))
                .containsExactlyInAnyOrder("m.B.run=40", "m.B.x=40");
        JsonNode stacked = ask("top", "stacked", true);
        assertThat(pairs(stacked.get("frames"), "name", "total"))
                .containsExactlyInAnyOrder("m.B.run=40", "m.B.x=40", "m.A.main=30", "[handed over]=30");
        assertThat(pairs(stacked.get("notes"), "code", "message"))
                .contains("stacked=75.0% of the samples' weight is handed-over work, and 100.0% of that was stacked.");
        assertThat(List.of(total("focus", "main"), total("focus", "main", "stacked", true)))
                .containsExactly(0L, 30L);
    }

    @Test
    void aRangeHoldsItsStartButNotItsEnd() {
        put(batch("a", 1, 0).cpu("m.A.x", 1));
        put(batch("a", 2, 10_000).cpu("m.A.x", 10));
        put(batch("a", 3, 20_000).cpu("m.A.x", 100));

        assertThat(total("from", T + 10_000, "to", T + 20_000)).isEqualTo(10);
        assertThat(total("from", T + 1, "to", T + 20_001)).isEqualTo(110);
        assertThat(total("from", "+15s")).isEqualTo(100);
    }

    @Test
    void filtersByThreadRequestTraceLabelAndInstance() {
        Context order = Context.ofThread("http-1").withRequest("GET /order", "abc", Map.of("tenant", "x"));
        put(batch("a", 1, 0)
                .label("version", "1")
                .sample("cpu", "m.A.x", 1, order)
                .sample("cpu", "m.A.y", 10, Context.ofThread("gc")));
        put(batch("b", 1, 0)
                .label("version", "12")
                .sample("cpu", "m.A.x", 100, order.withRequest("GET /order", "def", Map.of())));

        assertThat(total("thread", "^http")).isEqualTo(101);
        assertThat(total("request", "GET /order")).isEqualTo(101);
        assertThat(total("trace", "abc")).isEqualTo(1);
        assertThat(total("label", "version=1")).isEqualTo(11);
        assertThat(total("label", "tenant=x")).isEqualTo(1);
        assertThat(total("instance", service + "b")).isEqualTo(100);
        assertThat(total("focus", "A.y")).isEqualTo(10);
        assertThat(pairs(ask("top", "by", "thread").get("frames"), "name", "self"))
                .containsExactly("http-1=101", "gc=10");
        for (String filter : List.of("request", "trace", "instance")) {
            assertThat(ask("top", filter, "none").get("notes").findValuesAsText("code"))
                    .contains("no-match");
        }
    }

    @Test
    void namesStayText() {
        service += AWKWARD;
        Context context = new Context(AWKWARD, "", AWKWARD, AWKWARD, AWKWARD, Map.of());
        put(batch("a", 1, 0)
                .label("k", AWKWARD)
                .sample("cpu", "m.A." + AWKWARD, 3, context)
                .cpu("m.A.x", 1)
                .slow(1, AWKWARD, AWKWARD, T, 0, 700, true, "reserve"));

        JsonNode top = ask("top", "request", AWKWARD, "trace", AWKWARD, "label", "k=" + AWKWARD);
        assertThat(pairs(top.get("frames"), "name", "self")).containsExactly("m.A." + AWKWARD + "=3");
        assertThat(pairs(ask("top", "by", "object").get("frames"), "name", "self"))
                .contains(AWKWARD + "=3");
        assertThat(ask("slow-requests", "request", AWKWARD).get("count").asInt())
                .isEqualTo(1);
    }

    @Test
    void fractionalWeightsStayExact() {
        for (String line : List.of("a;b 1.25", "a;b 2")) {
            put(batch(line, 1, 0)
                    .with(batch ->
                            batch.addPayloads(Payload.newBuilder().setData(ByteString.copyFromUtf8(line + "\n")))));
        }
        assertThat(ask("top").get("total")).hasToString("3.25");
    }

    @Test
    void aStackOf30000FramesComesBackWhole() {
        put(batch("a", 1, 0).cpu("m.A.main" + ";m.A.again".repeat(29_999), 1));

        assertThat(ask("flame", "limit", 0).get("depth")).hasSize(30_001);
    }

    @Test
    void manyDistinctStacksKeepTheirOwnWeights() {
        TestBatch batch = batch("a", 1, 0);
        IntStream.rangeClosed(1, 12_000).forEach(n -> batch.cpu("m.A.main;m.A.f" + n, n));
        put(batch);

        JsonNode frames = ask("top", "limit", 12_000).get("frames");
        assertThat(frames)
                .hasSize(12_000)
                .allMatch(frame -> frame.get("name").asText().equals("m.A.f" + frame.get("self")));
    }

    @Test
    void givesEachEndpointItsCostForOneRequest() {
        put(batch("a", 1, 0)
                .sample("cpu", "m.A.x", 600, Context.NONE.withRequest("GET /", "", Map.of()))
                .requests("GET /", 2));
        put(batch("a", 2, 10_000).requests("GET /", 4));

        JsonNode endpoint = ask("endpoints").at("/endpoints/0");
        assertThat(endpoint.get("count").asLong()).isEqualTo(6);
        assertThat(endpoint.get("cpuNanosPerRequest").asDouble()).isEqualTo(100);
        assertThat(endpoint.get("bytesPerRequest").isNull()).isTrue();
    }

    @Test
    void findsTailSamplesApartFromSlowRequests() {
        put(batch("a", 1, 0).label("zone", "tail").slow(1, "GET", "", T, 0, 600, true, "reserve"));
        put(batch("a", 2, 10_000)
                .slow(2, "GET", "", T + 10_000, 0, 90, true, "reserve")
                .with(batch -> batch.setSlowRequests(
                        0, batch.getSlowRequests(0).toBuilder().setTail(true))));

        assertThat(pairs(ask("slow-requests").get("requests"), "durationMs", "tail"))
                .containsExactly("90=true", "600=false");
        assertThat(pairs(ask("slow-requests", "tail", "false").get("requests"), "durationMs", "tail"))
                .containsExactly("600=false");
    }

    @Test
    void callersKeepTheirLines() {
        put(batch("a", 1, 0)
                .cpu("m.A.main:5;java.util.HashMap.get:556", 30)
                .cpu("m.A.main:9;java.util.HashMap.get:556", 10));

        assertThat(pairs(ask("top", "by", "line", "sort", "total").get("frames"), "name", "total"))
                .contains("m.A.main:5=30", "m.A.main:9=10");
        assertThat(pairs(ask("top", "sort", "total").get("frames"), "name", "total"))
                .containsExactlyInAnyOrder("m.A.main=40", "java.util.HashMap.get=40");
    }

    @Test
    void notesOnWhatWasDroppedGiveTheTotal() {
        List<Integer> dropped = List.of(5, 7, 5);
        for (int at = 0; at < dropped.size(); at++) {
            AgentNote note = AgentNote.newBuilder()
                    .setCode("dropped-request-names")
                    .setMessage("Too many request names: " + dropped.get(at) + " requests were counted as [other]")
                    .build();
            put(batch("a", at, at * 10_000L)
                    .cpu("m.A.x", 1)
                    .with(batch -> batch.setAgent(AgentStatus.newBuilder().addNotes(note))));
        }

        assertThat(ask("top").get("notes").findValuesAsText("message"))
                .filteredOn(message -> message.startsWith("Too many"))
                .containsExactly("Too many request names: 17 requests were counted as [other]");
    }

    @Test
    void aRangeThatCutsABatchGivesOneCountEverywhereAndCallsItAnEstimate() {
        put(batch("a", 1, 0).requests("GET /", 10));
        put(batch("a", 2, 10_000).requests("GET /", 20));
        Object[] cut = {"from", T + 7_000, "to", T + 20_001};

        JsonNode endpoints = ask("endpoints", cut);
        assertThat(endpoints.at("/endpoints/0/count").asLong()).isEqualTo(23);
        assertThat(endpoints.at("/endpoints/0/meanMs").asDouble()).isEqualTo(1);
        assertThat(ask("slow-requests", cut).get("counted").asLong()).isEqualTo(23);
        assertThat(endpoints.get("notes").findValuesAsText("code")).contains("counts-estimated");
        assertThat(ask("slow-requests", cut).get("notes").findValuesAsText("code"))
                .contains("counts-estimated");
        assertThat(ask("endpoints").get("notes").findValuesAsText("code")).doesNotContain("counts-estimated");
    }

    @Test
    void anEndpointsLongestTimeIsThatOfItsSlowestRequest() {
        put(batch("a", 1, 0)
                .requests("GET /", 3)
                .with(batch -> batch.setRequestCounts(
                        0, batch.getRequestCounts(0).toBuilder().setMaxNanos(1_020_000))));

        assertThat(ask("endpoints").at("/endpoints/0/maxMs").asDouble()).isEqualTo(1.02);
    }

    @Test
    void aLabelThatRulesOutEveryJvmIsNotTakenForAServiceWithoutRequests() {
        put(batch("a", 1, 0).label("zone", "a").requests("GET /", 3));

        assertThat(ask("endpoints", "label", "tenant=x").get("notes").findValuesAsText("code"))
                .containsExactly("no-match");
    }

    @Test
    void aTypeThatWasRecordedPartOfTheTimeIsDividedByTheRequestsOfThatTime() {
        put(batch("a", 1, 0)
                .cpu("m.A.x", 1)
                .sample("alloc", "m.A.x", 1000, Context.NONE)
                .requests("GET /", 10));
        put(batch("a", 2, 10_000)
                .cpu("m.A.x", 1)
                .requests("GET /", 30)
                .with(batch -> batch.setAgent(AgentStatus.newBuilder().setVersion("1"))));
        assertThat(ask("diff", "type", "alloc", "base-service", service)
                        .get("after")
                        .asDouble())
                .isEqualTo(100);
    }

    @Test
    void aSummaryCountsSlowRequestsAndARangeLeavesThemWhole() {
        put(batch("a", 1, 0).cpu("m.A.x", 1).slow(5, "GET", "", T + 9_000, 0, 1_000, false, "reserve"));
        put(batch("a", 2, 10_000).slow(5, "GET", "", T + 9_000, 1_000, 4_000, true, "reserve"));
        assertThat(ask("summary").get("slowRequests").asInt()).isEqualTo(1);
        assertThat(ask("slow-requests", "to", T + 9_500)
                        .at("/requests/0/breakdown/wait")
                        .asDouble())
                .isEqualTo(4_000);
    }
}
