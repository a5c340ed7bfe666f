package dev.dwell.server.http;

import static dev.dwell.server.http.RunningServer.batch;
import static dev.dwell.server.http.RunningServer.error;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import com.linecorp.armeria.common.HttpHeaderNames;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.Latency;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import io.grpc.Status;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ApiTest {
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

    static Stream<Object[]> malformedBatches() {
        Function<Consumer<Batch.Builder>, byte[]> broken =
                change -> batch("bad").with(change).bytes();
        return Stream.of(
                new Object[] {"not a dwell.v1.Batch", new byte[] {-1, -1, -1}},
                new Object[] {"no format version", new byte[0]},
                new Object[] {"upgrade the server", broken.apply(batch -> batch.setFormatVersion(2))},
                new Object[] {"names no instance", broken.apply(Batch.Builder::clearInstance)},
                new Object[] {"ends before it starts", broken.apply(batch -> batch.setEndUnixNanos(1))},
                new Object[] {
                    "retention of 14 days",
                    broken.apply(batch -> batch.setStartUnixNanos(1).setEndUnixNanos(2))
                },
                new Object[] {
                    "ahead of the server's clock", broken.apply(batch -> batch.setEndUnixNanos(Long.MAX_VALUE))
                },
                new Object[] {"more than 1024 characters", broken.apply(batch -> batch.putLabels("k", "v".repeat(1025)))
                },
                new Object[] {
                    "more than 64 labels",
                    broken.apply(batch -> IntStream.range(0, 65).forEach(n -> batch.putLabels("k" + n, "")))
                },
                new Object[] {
                    "payload cannot be read",
                    broken.apply(batch ->
                            batch.addPayloads(Payload.newBuilder().setData(ByteString.copyFromUtf8("FLR\0cut"))))
                });
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("malformedBatches")
    void aMalformedBatchIsRefusedByNameAndStoresNothing(String cause, byte[] batch) {
        TestClient.Reply reply = client.push(batch);

        assertThat(reply.code()).isEqualTo(Status.Code.INVALID_ARGUMENT);
        assertThat(reply.message()).contains(cause);
        assertThat(client.api("services?service=bad").get("services")).isEmpty();
    }

    @Test
    void aBatchIsVisibleOnceAcknowledgedAndKnownWhenRepeated() {
        byte[] batch = batch("acked").bytes();

        assertThat(client.push(batch)).isEqualTo(new TestClient.Reply(Status.Code.OK, "", false));
        assertThat(client.api("top?service=acked").get("total").asLong()).isEqualTo(42);
        assertThat(client.push(batch).duplicate()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "top | 400 the parameter 'service' is needed",
                "top?service=a&from=soon | 400 'soon' is not a time",
                "top?service=a&focus=( | 400 '(' is not a regular expression",
                "flame?service=a&root=%5Bnull%5D | 400 'root' must be a JSON array",
                "timeline?service=a&step=1ms | 400 the step must be",
                "diff?service=a | 400 say what to compare with",
                "export?service=a&format=xls | 400 cannot write 'xls'",
                "slow-requests/a:1 | 404 no slow request has the id a:1",
                "nothing | 404 this node has no such route",
                "upload | 405 method not allowed"
            })
    void aBadQuestionGetsOneClearError(String route, String expected) {
        assertThat(error(client.http().get("/api/v1/" + route))).startsWith(expected);
    }

    @Test
    void aSlowRequestIsFoundByAnIdWithAnyCharacters() {
        long start = System.currentTimeMillis() - 60_000;
        client.push(new TestBatch("ids", "pod/1 ü?", 1, start)
                .slow(3, "GET /", "", start, 0, 700, true, "reserve")
                .bytes());

        String id = URLEncoder.encode("pod/1 ü?:3", UTF_8).replace("+", "%20");
        assertThat(client.api("slow-requests/" + id).get("culprit").asText()).isEqualTo("com.shop.Stock.reserve");
        assertThat(client.api("slow-requests/" + id + "/records")
                        .at("/0/trigger_millisecond")
                        .asInt())
                .isEqualTo(500);
    }

    @Test
    void exportsAQueryAsCollapsedStacks() {
        client.push(batch("ex\"port").bytes());

        AggregatedHttpResponse file = client.http().get("/api/v1/export?service=ex%22port&format=collapsed");
        assertThat(file.contentUtf8()).isEqualTo("m.A.main;m.A.x 42\n");
        assertThat(file.headers().get(HttpHeaderNames.CONTENT_DISPOSITION))
                .isEqualTo("attachment; filename=\"ex_port-cpu.collapsed\"");
    }

    @Test
    void metricsHoldTheServersOwnAndEachAgents() {
        AgentStatus status = AgentStatus.newBuilder()
                .putGauges("task_queue_size", 3)
                .putDropped("batches", 2)
                .setExportBytes(9)
                .putLatencies(
                        "export_latency_seconds",
                        Latency.newBuilder()
                                .setCount(4)
                                .setSumNanos(500_000_000)
                                .build())
                .build();
        client.push(batch("m\"").with(batch -> batch.setAgent(status)).bytes());

        AgentStatus clashing = AgentStatus.newBuilder()
                .putGauges("dropped_total", 1)
                .putGauges("dropped", 1)
                .putGauges("export_latency_seconds", 1)
                .putGauges("export_latency_seconds_sum", 1)
                .putGauges("a b\n", 1)
                .putGauges("x_info", 1)
                .putGauges("x_bucket", 1)
                .putLatencies("x", Latency.newBuilder().setCount(-1).build())
                .setExportBytes(-1)
                .build();
        client.push(batch("clashing").with(batch -> batch.setAgent(clashing)).bytes());

        String instance = "{instance=\"m\\\"-1\",";
        String service = "service=\"m\\\"\"";
        String labels = instance + service;
        assertThat(client.http().get("/metrics").contentUtf8())
                .contains(
                        "dwell_agent_task_queue_size" + labels + "} 3.0",
                        "dwell_agent_export_latency_seconds_sum" + labels + "} 0.5",
                        "dwell_agent_dropped_total" + instance + "kind=\"batches\"," + service + "} 2.0",
                        "dwell_agent_export_bytes_total" + labels + "} 9.0",
                        "dwell_server_ingested_batches_total ",
                        "dwell_server_ingested_bytes_total ",
                        "dwell_server_aggregation_latency_seconds_count ",
                        "dwell_server_stored_bytes ");
    }

    @Test
    void everyScreenIsServedUnderAStrictPolicy() {
        for (String path : List.of("/", "/profile?service=a", "/slow/a:1")) {
            AggregatedHttpResponse page = client.http().get(path);
            assertThat(page.contentUtf8()).contains("/app.js");
            assertThat(page.headers().get(HttpHeaderNames.CONTENT_SECURITY_POLICY))
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe");
        }
    }

    @Test
    void theOpenApiFileDescribesExactlyTheRoutes() throws IOException {
        Set<String> described = new TreeSet<>();
        String path = "";
        for (String line : Files.readAllLines(Path.of("../../docs/openapi.yaml"))) {
            if (line.matches("  /\\S+:")) {
                path = line.substring(2, line.length() - 1);
            } else if (line.matches("    (get|post|delete):")) {
                described.add(line.strip().replace(":", " ").toUpperCase(Locale.ROOT) + path);
            }
        }
        assertThat(described).isEqualTo(running.server.routes());
    }
}
