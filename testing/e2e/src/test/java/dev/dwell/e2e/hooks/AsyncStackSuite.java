package dev.dwell.e2e.hooks;

import static dev.dwell.e2e.hooks.OrderTraffic.HELD_MILLIS;
import static dev.dwell.e2e.hooks.Recorded.assertText;
import static dev.dwell.e2e.kit.AsyncStack.CHORES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.hooks.OrderTraffic.Wait;
import dev.dwell.e2e.kit.AsyncStack;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What must hold on every asynchronous stack. All the tests read one run of the service. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class AsyncStackSuite {
    enum Transport {
        EPOLL,
        NIO
    }

    private static final int TURNS = 60;

    /** How late the watchdog may be on a loaded machine. */
    private static final int SLACK_MILLIS = 300;

    private final AsyncStack stack;
    private final Transport transport;
    private final Jdk jdk;
    private final boolean onBareNetty;

    /** Its last route is for static files, and its one loop also accepts the connections. */
    private final boolean onWebFlux;

    private Recording recording;
    private Recorded recorded;
    private Wait behindTheReport;
    private Wait behindTheLoop;

    AsyncStackSuite(AsyncStack stack, Transport transport, Jdk jdk) {
        this.stack = stack;
        this.transport = transport;
        this.jdk = jdk;
        onBareNetty = stack == AsyncStack.PEKKO || stack == AsyncStack.PREVIOUS_PEKKO;
        onWebFlux = stack == AsyncStack.WEBFLUX || stack == AsyncStack.PREVIOUS_WEBFLUX;
    }

    @BeforeAll
    void runTheService(@TempDir Path out) throws IOException {
        Jvm jvm = Recorded.plainJvm(jdk)
                .agent("file=" + out, "events=cpu", "slow.threshold=500ms", "start.wait=true")
                .options("-Dio.netty.transport.noNative=" + (transport == Transport.NIO));
        try (Service service = stack.start(jvm)) {
            OrderTraffic traffic = new OrderTraffic(service, !onBareNetty);
            traffic.ordinary(HttpClient.Version.HTTP_1_1, OrderTraffic.LATER);
            traffic.ordinary(
                    onBareNetty ? HttpClient.Version.HTTP_1_1 : HttpClient.Version.HTTP_2, OrderTraffic.LATER_ON_HTTP2);
            traffic.compute(TURNS, 1_000_000);
            traffic.fanOut();
            behindTheReport = traffic.queueBehindTheReport();
            behindTheLoop = traffic.blockTheLoop();
            recorded = Recorded.atExit(service.process(), out);
        }
        recording = new Recording(out);
    }

    @Test
    void eachRequestIsCountedOnceUnderItsRoute() throws IOException {
        assertThat(recorded.counts())
                .containsOnly(
                        entry("GET /orders/{id}", 7L),
                        entry("POST /orders", 2L),
                        entry("GET /busy", 2L),
                        entry("GET /broken", 2L),
                        entry(onWebFlux ? "GET /**" : "GET [unmatched]", 2L),
                        entry("GET /later", 2L),
                        entry("GET /prices", 2L * TURNS),
                        entry("GET /taxes", 2L * TURNS),
                        entry("GET /quotes", 1L),
                        entry("GET /report", 1L),
                        entry("GET /invoice", 1L),
                        entry("GET /settings", 1L));
        assertThat(recorded.errors()).containsOnly(entry("GET /busy", 2L), entry("GET /broken", 2L));
        assertThat(recorded.bytes()).doesNotContain("-secret");
    }

    @Test
    void aTimerIsPartOfItsRequestAndIsNoQueue() {
        for (String trace : List.of(OrderTraffic.LATER, OrderTraffic.LATER_ON_HTTP2)) {
            JsonNode later = recorded.traced(trace);
            assertText(later, "name").isEqualTo("GET /later");
            assertText(later, "status").isEqualTo("202");
            assertText(later, "cause").isNotEqualTo("queued");
            assertThat(later.path("durationMs").asDouble()).isGreaterThan(595);
            assertPartsAddUp(later);
        }
    }

    @Test
    void aFanOutIsExplainedByItsSlowestBranch() {
        JsonNode quotes = recorded.traced(OrderTraffic.QUOTES);

        assertText(quotes, "cause").isEqualTo("wait");
        assertText(quotes, "culprit").isEqualTo(CHORES + ".askFarSupplier");
        assertPartsAddUp(quotes);
    }

    @Test
    void aQueuedTaskNamesItsPoolAndWhatKeptThatBusy() {
        JsonNode invoice = recorded.tracedInDetail(OrderTraffic.INVOICE);

        assertQueued(invoice, behindTheReport);
        JsonNode queue = invoice.at("/queues/0");
        assertText(queue, "pool").isEqualTo(behindTheReport.thread().replaceFirst("\\d+$", "N"));
        assertThat(queue.path("busyWith").toString()).as("%s", queue).contains("buildReport");
        assertText(queue, "task").isNotEmpty();
    }

    @Test
    void aRequestBehindABlockedLoopLastsAsLongAsItsClientWaited() {
        assertBehindTheLoop(OrderTraffic.KEPT_ALIVE);
    }

    @Test
    void soDoesOneOnANewConnection() {
        assumeFalse(
                onWebFlux && transport == Transport.NIO, "NIO cannot tell how long a connection waited to be accepted");
        assertBehindTheLoop(OrderTraffic.NEW_CONNECTION);
    }

    @Test
    void theRequestThatBlockedTheLoopHasItsCulprit() {
        JsonNode settings = recorded.traced(OrderTraffic.SETTINGS);

        assertText(settings, "cause").isEqualTo("wait");
        assertText(settings, "culprit").isEqualTo(CHORES + ".readSettings");
    }

    @Test
    void diagnoseNamesTheBlockedLoopAndTheLine() throws IOException {
        String line = "Chores.readSettings:" + lineAfter("Reading settings on");

        assertThat(recorded.findings())
                .filteredOn(finding -> finding.path("code").asText().equals("event-loop-blocked"))
                .anySatisfy(finding -> assertText(finding, "message").contains(behindTheLoop.thread(), line))
                .noneSatisfy(finding -> assertText(finding, "message").containsPattern("buildReport|askFarSupplier"));
    }

    @ParameterizedTest
    @CsvSource({"price,GET /prices", "tax,GET /taxes"})
    void cpuSamplesGoToTheRequestThatTheyWorkedFor(String chore, String endpoint) {
        String frame = CHORES + "." + chore + "$";
        double all = recording.weight(frame);

        assertThat(all).isPositive();
        // A signal may come late on a loaded machine.
        assertThat(recording.weight(frame, "--request", endpoint)).isGreaterThan(0.95 * all);
    }

    /** Only the first of a price's three steps is sure to run under the loop's own frames. */
    @Test
    void stackedSamplesAreUnderTheLoopThatHandedThemOver() {
        String price = CHORES + ".price$";
        String loop = "io.netty.util.concurrent.SingleThreadEventExecutor";
        double all = recording.weight(price);

        assertThat(recording.weight(price, "--stacked")).isEqualTo(all);
        assertThat(recording.weight(price, "--focus", loop)).isLessThan(0.85 * all);
        assertThat(recording.weight(price, "--stacked", "--focus", loop)).isGreaterThan(0.9 * all);
        assertThat(recording.weight(price, "--stacked", "--focus", "handed over"))
                .isGreaterThan(0.15 * all);
    }

    private void assertBehindTheLoop(String trace) {
        JsonNode order = recorded.tracedInDetail(trace);

        assertText(order, "name").isEqualTo("GET /orders/{id}");
        assertQueued(order, behindTheLoop);
        JsonNode queue = order.at("/queues/0");
        assertText(queue, "pool").isEqualTo(behindTheLoop.thread());
        assertThat(queue.path("busyWith").toString()).as("%s", queue).contains("readSettings");
    }

    private static void assertQueued(JsonNode request, Wait wait) {
        assertText(request, "cause").isEqualTo("queued");
        // The kernel counts in ticks, and a request ends a moment after its answer has left.
        double longest = wait.clientMillis() + 100;
        for (String figure : List.of("/durationMs", "/breakdown/queued", "/queues/0/waitedMs")) {
            assertThat(request.at(figure).asDouble())
                    .as("%s of %s", figure, request)
                    .isBetween((double) HELD_MILLIS - SLACK_MILLIS, longest);
        }
        assertPartsAddUp(request);
    }

    private static void assertPartsAddUp(JsonNode request) {
        assertThat(request.path("breakdown")
                        .valueStream()
                        .mapToDouble(JsonNode::asDouble)
                        .sum())
                .as("%s", request)
                .isCloseTo(request.path("durationMs").asDouble(), within(1.0));
    }

    private static int lineAfter(String text) throws IOException {
        List<String> lines = Files.readAllLines(
                Product.root().resolve("testing/e2e/frameworks/async/src/main/java/com/acme/orders/Chores.java"));
        return 2
                + IntStream.range(0, lines.size())
                        .filter(index -> lines.get(index).contains(text))
                        .findFirst()
                        .orElseThrow();
    }
}
