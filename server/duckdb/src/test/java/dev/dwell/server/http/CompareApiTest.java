package dev.dwell.server.http;

import static dev.dwell.server.http.RunningServer.error;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.core.profile.Context;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.RequestCount;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import io.grpc.Status;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Deploys whose every request the test makes up, from a seed. */
class CompareApiTest {
    private static final long START_MS = System.currentTimeMillis() - 1_800_000;
    private static final int BATCHES = 6;

    @TempDir
    static Path folder;

    private static RunningServer running;

    @BeforeAll
    static void start() {
        running = RunningServer.embedded(folder, Tokens.NONE);
    }

    @AfterAll
    static void stop() {
        running.close();
    }

    /** A minute of a JVM, whose first batch is twenty times as slow. It has {@code fast} requests of 2 ms for each 100 of 20 ms. */
    private static void jvm(
            String service, String version, long seed, int fast, double slowdown, double callShare, long cpuMs) {
        Random random = new Random(seed);
        List<CompletableFuture<TestClient.Reply>> replies = new ArrayList<>();
        for (int sequence = 0; sequence < BATCHES; sequence++) {
            double speed = slowdown * (sequence == 0 && version.equals("2") ? 20 : 1);
            RequestCount pay = requests("POST /pay", 100, 20 * speed, callShare, random);
            RequestCount cart = requests("GET /cart", fast, 2 * speed, 0, random);
            TestBatch batch = new TestBatch(
                            service,
                            service + version + seed,
                            sequence,
                            START_MS + (version.equals("2") ? 600_000 : 0) + sequence * TestBatch.LENGTH_MS)
                    .label("service.version", version)
                    .with(made -> made.addRequestCounts(pay).addRequestCounts(cart));
            IntStream.range(0, 50)
                    .forEach(sample -> batch.sample(
                            "cpu",
                            "m.Pay.sign",
                            2 * cpuMs * TestBatch.MILLI,
                            Context.NONE.withRequest("POST /pay", "", Map.of())));
            replies.add(running.client.call(Protocol.PUSH_METHOD, batch.bytes()));
        }
        assertThat(replies).allMatch(reply -> reply.join().code() == Status.Code.OK);
    }

    private static RequestCount requests(String name, int count, double medianMs, double callShare, Random random) {
        RequestCount.Builder requests =
                RequestCount.newBuilder().setName(name).setCount(count).setErrorCount(0);
        long calls = Math.round(count * callShare);
        for (int request = 0; request < count; request++) {
            long nanos =
                    Math.round((medianMs * Math.exp(0.33 * random.nextGaussian()) + (request < calls ? 110 : 0)) * 1e6);
            requests.addLatencyNanos(nanos)
                    .addLatencyCounts(1)
                    .setTotalNanos(requests.getTotalNanos() + nanos)
                    .setMaxNanos(Math.max(requests.getMaxNanos(), nanos));
        }
        if (calls > 0) {
            requests.addCalls(dev.dwell.protocol.v1.CallTotal.newBuilder()
                    .setKind("http")
                    .setName("GET fraud/screen")
                    .setCount(calls)
                    .setRequests(calls)
                    .setTotalNanos(calls * 110_000_000)
                    .setMaxNanos(110_000_000));
        }
        return requests.build();
    }

    @Test
    void anotherMixAWarmUpAndASlightlySlowerJvmAreNoChange() {
        jvm("mix", "1", 1, 900, 1, 0, 5);
        jvm("mix", "2", 2, 20, 1.3, 0, 6);

        JsonNode comparison = running.client.api("compare?service=mix");

        assertThat(comparison.path("summary").asText())
                .isEqualTo("Version 2 against 1: no regression beyond noise in 2 endpoints.");
        assertThat(comparison.findValuesAsText("beyondNoise")).containsOnly("false");
        assertThat(comparison.at("/overall/meanMs/after").asDouble()
                        / comparison.at("/overall/meanMs/before").asDouble())
                .isCloseTo(1.3, within(0.1));
    }

    @Test
    void aNewCallInFourPercentIsNamedAndMarked() {
        jvm("call", "1", 1, 100, 1, 0, 5);
        jvm("call", "2", 2, 100, 1, 0.04, 5);

        assertThat(running.client
                        .api("findings?service=call&from=now-21m")
                        .at("/findings/0/headline")
                        .asText())
                .isEqualTo("Regression in POST /pay since version 2: the new call `GET fraud/screen`.");
        assertThat(running.client
                        .api("compare?service=call")
                        .at("/endpoints/0/callsPerRequest/after")
                        .asDouble())
                .isCloseTo(0.04, within(1e-3));
        assertThat(running.client
                        .api("compare?service=call")
                        .at("/endpoints/0/p99Ms/beyondNoise")
                        .asBoolean())
                .isTrue();
        assertThat(TestClient.pairs(running.client.api("timeline?service=call").get("deploys"), "version", "time"))
                .containsExactly("2=" + Instant.ofEpochMilli(START_MS + 600_000));
    }

    @Test
    void oneBadJvmAmongGoodOnesIsNoRegression() {
        for (int seed = 0; seed < 3; seed++) {
            jvm("host", "1", seed, 100, 1, 0, 5);
            jvm("host", "2", 10 + seed, 100, seed == 0 ? 8 : 1, 0, 5);
        }

        assertThat(running.client.api("compare?service=host").get("findings")).isEmpty();
    }

    @Test
    void whatCannotBeCheckedIsSaid() {
        jvm("alone", "1", 1, 100, 1, 0, 1);

        assertThat(error(running.client.http().get("/api/v1/compare?service=alone")))
                .startsWith("400 there is no earlier version");
        assertThat(running.client.api("findings?service=aloen").get("summary").asText())
                .startsWith("Nothing was checked: the server has no service named aloen");
        assertThat(running.client
                        .api("findings?service=alone&from=now-1m")
                        .get("summary")
                        .asText())
                .startsWith("Nothing was checked: there are no samples");
        assertThat(running.client
                        .api("findings?service=alone&type=wall")
                        .get("summary")
                        .asText())
                .isEqualTo("Nothing was checked: there are no wall samples; the types are cpu.");
    }

    @Test
    void metricsHaveABoundedNumberOfEndpoints() {
        TestBatch batch = RunningServer.batch("wide");
        IntStream.range(0, 300).forEach(number -> batch.requests("GET /" + number, 2));
        running.client.push(batch.slow(1, "GET /1", "", System.currentTimeMillis() - 59_000, 0, 900, true, "nap")
                .bytes());

        List<String> lines = running.client
                .http()
                .get("/metrics")
                .contentUtf8()
                .lines()
                .filter(line -> line.contains("\"wide\""))
                .toList();

        assertThat(lines)
                .filteredOn(line -> line.startsWith("dwell_request_duration_seconds_count"))
                .hasSize(51)
                .anyMatch(line -> line.contains("[other]") && line.endsWith(" 500"));
        assertThat(lines).contains("dwell_slow_requests_total{cause=\"wait\",service=\"wide\"} 1.0");
    }
}
