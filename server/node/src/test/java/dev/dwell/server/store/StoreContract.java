package dev.dwell.server.store;

import static dev.dwell.server.TestClient.pairs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.dwell.core.profile.Context;
import dev.dwell.formats.json.Json;
import dev.dwell.protocol.v1.AgentNote;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.protocol.v1.ResourceUsage;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import dev.dwell.server.ingest.Retention;
import dev.dwell.server.ingest.StoreIntake;
import dev.dwell.server.query.Answers;
import dev.dwell.server.query.NotFoundException;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What every store must answer. The expected values are literal, so stores that pass give equal answers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class StoreContract {
    protected static final Retention RETENTION = new Retention(Duration.ofDays(14), Clock.systemUTC());

    /** Half an hour ago, so that the default range covers what the tests store. */
    private static final long T = System.currentTimeMillis() - 1_800_000;

    private static final String AWKWARD = "<b>'\"\\?%&={p0:String}\t\n\0é😀";

    private Store store;
    private StoreIntake intake;
    private String service;

    /** Opens the store, again and again on the same data. */
    protected abstract Store open() throws Exception;

    @BeforeEach
    void begin() throws Exception {
        service = "shop-" + UUID.randomUUID();
        if (store == null) {
            store = open();
            intake = new StoreIntake(store, Duration.ZERO, 200, new SimpleMeterRegistry());
        }
    }

    /** Closes the store. A subclass calls this before it stops what the store uses. */
    protected final void closeStore() {
        if (store != null) {
            intake.close();
            store.close();
            store = null;
        }
    }

    private TestBatch batch(String instance, long sequence, long offsetMs) {
        return new TestBatch(service, service + instance, sequence, T + offsetMs);
    }

    private boolean put(TestBatch batch) {
        return intake.accept(batch.build()).join();
    }

    private JsonNode ask(String route, Object... namesAndValues) {
        Map<String, List<String>> parameters = new HashMap<>(Map.of("service", List.of(service)));
        for (int at = 0; at < namesAndValues.length; at += 2) {
            parameters.put((String) namesAndValues[at], List.of(namesAndValues[at + 1].toString()));
        }
        return TestClient.json(Json.bytes(new Answers(store, RETENTION, false).answer(route, parameters)));
    }

    private long total(Object... namesAndValues) {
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
    void aRepeatedBatchChangesNothingEvenAfterARestart() throws Exception {
        TestBatch batch =
                batch("a", 7, 0).cpu("m.A.x", 30).requests("GET /", 3).slow(1, "GET /", "", T, 0, 700, true, "reserve");
        assertThat(put(batch)).isFalse();
        assertThat(put(batch)).isTrue();
        closeStore();
        store = open();
        intake = new StoreIntake(store, Duration.ZERO, 200, new SimpleMeterRegistry());
        assertThat(intake.storeAll(List.of(batch.bytes(), batch.bytes()))).isEmpty();
        put(batch("a", 8, 10_000).cpu("m.A.y", 1).cpu("m.A.x", 2));

        assertThat(pairs(ask("top").get("frames"), "name", "self")).containsExactly("m.A.x=32", "m.A.y=1");
        assertThat(pairs(ask("endpoints").get("endpoints"), "name", "count")).containsExactly("GET /=3");
        assertThat(ask("slow-requests").get("count").asInt()).isEqualTo(1);
    }

    @Test
    void anUndatedFileSentTwiceIsStoredOnce() {
        assertThat(put(new TestBatch(service, "file-" + service, 0, T).cpu("m.A.x", 5)))
                .isFalse();
        assertThat(put(new TestBatch(service, "file-" + service, 0, T + 60_000).cpu("m.A.x", 5)))
                .isTrue();
        assertThat(total()).isEqualTo(5);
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
    void aTimelineTellsIdleFromUnrecorded() {
        put(batch("a", 1, 0).cpu("m.A.x", 7));
        put(batch("a", 2, 24_000).cpu("m.A.x", 9));

        assertThat(ask("timeline", "from", T, "to", T + 32_000, "step", "4s").get("values"))
                .hasToString("[7,0,0,null,null,null,9,0]");
    }

    @Test
    void noDataIsAnEmptyResultWithANote() {
        put(batch("a", 1, 0).cpu("m.A.x", 7));

        JsonNode top = ask("top", "type", "alloc");
        assertThat(top.get("frames")).isEmpty();
        assertThat(top.at("/notes/0/message").asText()).contains("no alloc samples", "cpu");
        assertThat(ask("timeline", "type", "alloc").get("values")).allMatch(JsonNode::isNull);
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
    void comparesVersionsPerRequest() {
        put(batch("a", 1, 0).label("version", "1").cpu("m.A.x", 1000).requests("GET /", 10));
        put(batch("b", 1, 0).label("version", "2").cpu("m.A.x", 1200).requests("GET /", 40));

        JsonNode diff = ask("diff", "base-label", "version=1", "label", "version=2");
        assertThat(diff.get("per").asText()).isEqualTo("operation");
        assertThat(diff.get("before").asDouble()).isEqualTo(100);
        assertThat(diff.get("after").asDouble()).isEqualTo(30);
        assertThatThrownBy(() -> ask("diff", "base-label", "version=0", "label", "version=2"))
                .hasMessageContaining("earlier side has no cpu samples");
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
    void joinsASlowRequestsFragmentsEvenFromOutsideTheRange() {
        put(batch("a", 1, 0).slow(5, "GET", "", T + 9_000, 0, 1_000, false, "reserve"));
        assertThat(ask("slow-requests").at("/requests/0/finished").asBoolean(true))
                .isFalse();
        put(batch("a", 2, 10_000)
                .slow(5, "GET /order", service, T + 9_000, 1_000, 4_000, true, "charge")
                .slow(6, "GET /cart", "", T + 15_000, 0, 600, true, "reserve"));

        for (long from : List.of(T + 9_000, T + 12_000)) {
            JsonNode requests =
                    ask("slow-requests", "from", from, "to", from + 500).get("requests");
            assertThat(pairs(requests, "name", "culprit")).containsExactly("GET /order=com.shop.Stock.charge");
            assertThat(requests.at("/0/breakdown/wait").asDouble()).isEqualTo(4_000);
        }
        assertThat(ask("slow-requests", "request", "GET").get("requests")).isEmpty();
        assertThat(ask("slow-requests", "culprit", "com.shop.Stock.reserve")
                        .get("count")
                        .asInt())
                .isEqualTo(1);
        assertThat(ask("slow-requests", "service", "", "trace", service)
                        .at("/requests/0/id")
                        .asText())
                .isEqualTo(service + "a:5");
        assertThat(ask("slow-requests/{id}", "service", "", "id", service + "a:5")
                        .get("durationMs")
                        .asDouble())
                .isEqualTo(4_000);
        assertThat(ask("slow-requests/flame").get("total").asLong()).isEqualTo(4_600_000_000L);
        assertThatThrownBy(() -> ask("slow-requests/{id}", "id", service + "a:9"))
                .isInstanceOf(NotFoundException.class);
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
        assertThat(ask("services", cut).at("/services/0/requests").asLong()).isEqualTo(23);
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
    void aClockThatIsAheadIsNamed() {
        put(batch("a", 1, 0).cpu("m.A.x", 1));
        assertThat(ask("top").get("notes").findValuesAsText("code")).doesNotContain("clock-ahead");

        put(new TestBatch(service, service + "b", 1, System.currentTimeMillis() + 600_000).cpu("m.A.x", 10));

        assertThat(total()).isEqualTo(1);
        assertThat(pairs(ask("top").get("notes"), "code", "message"))
                .anyMatch(note -> note.startsWith("clock-ahead=The instance " + service + "b "));
    }

    @Test
    void aServiceGivesItsApplicationsPackages() {
        put(batch("a", 1, 0)
                .cpu("m.A.x", 1)
                .with(batch -> batch.setAgent(AgentStatus.newBuilder().addAppPackages("com.shop"))));

        assertThat(ask("services").at("/services/0/appPackages/0").asText()).startsWith("com.shop");
    }

    @Test
    void namesTheBottleneckFromTheReadings() {
        ResourceUsage busy = ResourceUsage.newBuilder()
                .setDurationNanos(10_000_000_000L)
                .putLevels("cpu.limit", 2)
                .putAmounts("cpu.nanos", 19.8e9)
                .putAmounts("cpu.queue.nanos", 30e9)
                .build();
        put(batch("a", 1, 0).with(batch -> batch.setResources(busy)));
        put(batch("a", 2, 10_000).with(batch -> batch.setResources(busy)));

        JsonNode use = ask("resources", "from", T, "to", T + 30_000, "step", "10s");
        assertThat(use.get("bottleneck").asText()).isEqualTo("cpu");
        assertThat(use.at("/charts/series/cpu")).hasToString("[0.99,0.99,null]");
        assertThat(ask("findings").get("findings").findValuesAsText("code")).contains("cpu-saturated");
    }

    @Test
    void listsServicesAndEachAgentsLatestStatus() {
        for (int sequence : List.of(2, 1)) {
            AgentStatus status = AgentStatus.newBuilder()
                    .setCpuEngine("engine" + sequence)
                    .addNotes(AgentNote.newBuilder().setCode("c").setMessage("Told."))
                    .build();
            put(batch("a", sequence, sequence * 10_000L)
                    .cpu("m.A.x", 5_000_000_000L)
                    .requests("GET /", 3)
                    .with(batch -> batch.setAgent(status)));
        }

        JsonNode listed = ask("services").at("/services/0");
        assertThat(listed.get("cpuCores").asDouble()).isEqualTo(0.5);
        assertThat(listed.get("allocBytesPerSecond").isNull()).isTrue();
        assertThat(listed.get("requests").asLong()).isEqualTo(6);
        assertThat(pairs(ask("agents").get("agents"), "instance", "engine")).containsExactly(service + "a=engine2");
        assertThat(ask("top").get("notes").findValuesAsText("message")).containsOnlyOnce("Told.");
        assertThat(store.storedBytes()).isPositive();
    }
}
