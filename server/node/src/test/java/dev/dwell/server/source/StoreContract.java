package dev.dwell.server.source;

import static dev.dwell.server.TestClient.pairs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.core.answer.Report;
import dev.dwell.core.profile.Context;
import dev.dwell.core.source.Interval;
import dev.dwell.formats.json.Json;
import dev.dwell.protocol.v1.AgentNote;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.ResourceUsage;
import dev.dwell.server.Node;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import dev.dwell.server.ingest.Retention;
import dev.dwell.server.ingest.StoreIntake;
import dev.dwell.server.query.Answers;
import dev.dwell.server.store.Selection;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What both stores must answer besides. */
public abstract class StoreContract extends SourceContract {
    protected static final Retention RETENTION = new Retention(Duration.ofDays(14), Clock.systemUTC());
    protected static final Duration ROLLUP_RETENTION = Duration.ofDays(90);
    private static final long HOUR = 3_600_000;

    /** The start of an hour that closed long ago, as did the next three. */
    private static final long CLOSED = (T / HOUR - 6) * HOUR;

    private Node node;
    private Stores stores;
    private StoreIntake intake;

    /** Opens the stores for a node to close, again and again on the same data. */
    protected abstract Stores open(Node owner);

    @BeforeEach
    void openStores() {
        if (node == null) {
            node = new Node(RETENTION, false);
            stores = open(node);
            intake = node.own(new StoreIntake(stores.raw(), Duration.ZERO, 200, node));
        }
    }

    /** A subclass calls this before it stops what the stores use. */
    protected final void closeStores() {
        if (node != null) {
            node.close();
            node = null;
        }
    }

    @Override
    protected boolean put(TestBatch batch) {
        return intake.accept(batch.build()).join();
    }

    @Override
    protected Object answer(String route, Map<String, List<String>> parameters) {
        return new Answers(stores, false).answer(route, parameters);
    }

    /** As the stores would answer if they kept raw rows for an hour. */
    private JsonNode askWithoutRaw(String route, Object... namesAndValues) {
        Stores aged = new Stores(
                stores.raw(),
                new Retention(Duration.ofHours(1), RETENTION.clock()),
                stores.rollups(),
                stores.rollupRetention());
        return TestClient.json(Json.bytes(new Answers(aged, false).answer(route, parameters(namesAndValues))));
    }

    private void compact() {
        try (Compactor compactor = new Compactor(stores)) {
            compactor.run();
        }
    }

    private TestBatch closed(String instance, long sequence, long offsetMs) {
        return batch(instance, sequence, CLOSED - T + offsetMs);
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, "1".equals(System.getenv("DWELL_TEST_FULL")) ? 2 : 1);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomQuestionsGetTheAnswersThatAFileGives(long seed) throws IOException {
        RandomService made = new RandomService(service, CLOSED, seed);
        List<byte[]> batches = made.batches();
        int late = batches.size() * 9 / 10;
        intake.storeAll(batches.subList(0, late));
        compact();
        intake.storeAll(batches.subList(late / 2, batches.size()));
        for (int round = 0; round < 2; round++) {
            for (int question = 0; question < 24; question++) {
                Report<?> report = made.report();
                Map<String, List<String>> parameters = made.question(report);
                assertThat(RandomService.figures(answer(report.path(), parameters)))
                        .as("%s %s", report.path(), parameters)
                        .isEqualTo(RandomService.figures(made.answerOfFile(report, parameters)));
            }
            compact();
        }
    }

    @Test
    void rollupsOutliveRawRowsAndStayExactUnderReplaysAndLateBatches() {
        Context order = Context.ofThread("http-1").withRequest("GET /", "abc", Map.of());
        TestBatch first = closed("a", 1, 60_000)
                .label("zone", "x")
                .sample("cpu", "m.A.x", 30, order)
                .requests("GET /", 3);
        put(first);
        put(closed("b", 1, HOUR - 4_000).label("zone", "y").cpu("m.A.x", 500).requests("GET /", 5));
        compact();
        put(first);
        put(closed("c", 1, 120_000).label("zone", "x").cpu("m.A.y", 7).requests("GET /", 1));
        Object[] range = {"from", CLOSED, "to", CLOSED + 2 * HOUR};
        assertThat(total(range)).as("while the rollup lacks the late batch").isEqualTo(537);
        compact();
        compact();

        JsonNode top = askWithoutRaw("top", range);
        assertThat(pairs(top.get("frames"), "name", "self")).containsExactly("m.A.x=530", "m.A.y=7");
        assertThat(top.get("notes").findValuesAsText("code")).doesNotContain("raw-expired");
        assertThat(askWithoutRaw("top", "from", CLOSED, "label", "zone=x")
                        .get("total")
                        .asLong())
                .isEqualTo(37);
        assertThat(askWithoutRaw("top", "from", CLOSED, "request", "GET /")
                        .get("total")
                        .asLong())
                .isEqualTo(30);
        assertThat(pairs(askWithoutRaw("endpoints", range).get("endpoints"), "name", "count"))
                .containsExactly("GET /=9");
        assertThat(askWithoutRaw("timeline", range).get("values")).hasToString("[537,0]");
        assertThat(askWithoutRaw("services", range).at("/services/0/instances").asInt())
                .isEqualTo(3);
    }

    @Test
    void aRollupHasOneRowForAStackThatManyJvmsShare() {
        for (String jvm : List.of("a", "b", "c")) {
            put(closed(jvm, 1, 60_000).label("host", jvm).label("zone", "x").cpu("m.A.x", 10));
        }
        try (Compactor compactor = new Compactor(stores)) {
            assertThat(compactor.rollup(new Selection(service, CLOSED, CLOSED + HOUR, Map.of())))
                    .flatMap(Interval::samples)
                    .singleElement()
                    .satisfies(samples -> {
                        assertThat(samples.size()).isEqualTo(1);
                        assertThat(samples.weight(0)).isEqualTo(30);
                        assertThat(samples.context(0).labels()).isEqualTo(Map.of("zone", "x"));
                    });
        }
    }

    @Test
    void aQuestionThatNeedsRawRowsWhichAreGoneSaysSo() {
        put(closed("a", 1, 60_000)
                .sample("cpu", "m.A.x", 30, Context.ofThread("http-1"))
                .slow(1, "GET", "", CLOSED + 60_000, 0, 700, true, "reserve"));
        compact();
        for (JsonNode answer : List.of(
                askWithoutRaw("top", "from", CLOSED, "thread", "http"),
                askWithoutRaw("top", "from", CLOSED, "instance", service + "a"),
                askWithoutRaw("slow-requests", "from", CLOSED))) {
            assertThat(pairs(answer.get("notes"), "code", "message"))
                    .anyMatch(note -> note.matches("raw-expired=.*leaves that time out."));
        }
        JsonNode widened = askWithoutRaw("top", "from", CLOSED + 600_000);
        assertThat(widened.get("total").asLong()).isEqualTo(30);
        assertThat(pairs(widened.get("notes"), "code", "message"))
                .anyMatch(note -> note.matches("raw-expired=.*widened.*"));
    }

    @Test
    void aRemovedUploadLeavesRawRowsAndRollupsAndCanBeStoredAgain() {
        TestBatch wrong = closed("b", 1, 0)
                .cpu("m.A.x", 500)
                .requests("GET /", 5)
                .slow(1, "GET", "", CLOSED, 0, 700, true, "reserve");
        put(closed("a", 1, 0).cpu("m.A.x", 30));
        put(wrong);
        compact();
        Map<String, List<String>> named = parameters("instance", service + "b");
        assertThat(new Answers(stores, false).remove(named).batches()).isEqualTo(1);

        assertThat(total("from", CLOSED)).isEqualTo(30);
        assertThat(ask("endpoints", "from", CLOSED).get("endpoints")).isEmpty();
        assertThat(ask("slow-requests", "from", CLOSED).get("requests")).isEmpty();
        compact();
        assertThat(askWithoutRaw("top", "from", CLOSED).get("total").asLong()).isEqualTo(30);
        assertThatThrownBy(() -> new Answers(stores, false).remove(named)).isInstanceOf(NotFoundException.class);
        assertThat(put(wrong)).isFalse();
        assertThat(total("from", CLOSED)).isEqualTo(530);
    }

    @Test
    void theListOfServicesTakesTheSameShareOfACutBatch() {
        put(batch("a", 1, 0).requests("GET /", 10));
        put(batch("a", 2, 10_000).requests("GET /", 20));
        assertThat(ask("services", "from", T + 7_000, "to", T + 20_001)
                        .at("/services/0/requests")
                        .asLong())
                .isEqualTo(23);
    }

    @Test
    void aRepeatedBatchChangesNothingEvenAfterARestart() throws Exception {
        TestBatch batch =
                batch("a", 7, 0).cpu("m.A.x", 30).requests("GET /", 3).slow(1, "GET /", "", T, 0, 700, true, "reserve");
        assertThat(put(batch)).isFalse();
        assertThat(put(batch)).isTrue();
        closeStores();
        openStores();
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

    @ParameterizedTest
    @ValueSource(longs = {1, -1, 20_000})
    void joinsFragmentsThatDisagreeOnTheRequestsStart(long driftMs) {
        put(batch("a", 1, 0).slow(5, "GET /order", "", T + 9_000, 0, 1_000, false, "reserve"));
        put(batch("a", 2, 10_000).slow(5, "GET /order", "", T + 9_000 + driftMs, 1_000, 4_000, true, "charge"));

        JsonNode one = ask("slow-requests/{id}", "id", service + "a:5");
        assertThat(one.get("durationMs").asDouble()).isEqualTo(4_000);
        assertThat(one.at("/breakdown/wait").asDouble()).isEqualTo(4_000);
        JsonNode listed = ask("slow-requests").get("requests");
        assertThat(pairs(listed, "finished", "culprit")).containsExactly("true=com.shop.Stock.charge");
        assertThat(listed.at("/0/breakdown/wait").asDouble()).isEqualTo(4_000);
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
        assertThat(stores.raw().storedBytes()).isPositive();
    }
}
