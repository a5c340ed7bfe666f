package dev.dwell.server.http;

import static dev.dwell.server.http.RunningServer.batch;
import static dev.dwell.server.http.RunningServer.error;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.linecorp.armeria.common.AggregatedHttpResponse;
import dev.dwell.formats.Export;
import dev.dwell.formats.jfr.MadeChunk;
import dev.dwell.protocol.DwellFile;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import io.grpc.Status;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.profiles.v1development.ProfilesData;
import io.opentelemetry.proto.profiles.v1development.ProfilesDictionary;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UploadTest {
    private static final long LAST_YEAR =
            System.currentTimeMillis() - Duration.ofDays(365).toMillis();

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

    private static AggregatedHttpResponse upload(String query, byte[] file) {
        return client.http().post("/api/v1/upload?" + query, file);
    }

    private static long total(String query) {
        return client.api("top?" + query).get("total").asLong();
    }

    private static byte[] dwellFile(TestBatch... batches) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.writeBytes(DwellFile.header());
        Arrays.stream(batches).forEach(batch -> file.writeBytes(DwellFile.record(batch.bytes())));
        return file.toByteArray();
    }

    @Test
    void aFileSentTwiceCountsOnceForEachService() {
        for (String service : List.of("one", "one", "two")) {
            assertThat(upload("service=" + service, "a;b 5\n".getBytes(UTF_8))
                            .status()
                            .code())
                    .isEqualTo(200);
        }
        assertThat(total("service=one")).isEqualTo(5);
        assertThat(total("service=two")).isEqualTo(5);
    }

    @Test
    void anOldFileIsRefusedWithTheHintAndThenShifted() {
        byte[] file = dwellFile(new TestBatch("old", "jvm", 1, LAST_YEAR)
                .cpu("m.A.x", 9)
                .slow(1, "GET /", "", LAST_YEAR, 0, 700, true, "reserve"));

        assertThat(error(upload("service=old", file))).startsWith("400").contains("retention", "--now");
        assertThat(upload("service=old&now=true&label=run%3D1", file).status().code())
                .isEqualTo(200);
        assertThat(total("service=old&from=now-5m&label=run%3D1")).isEqualTo(9);
        assertThat(client.api("slow-requests?service=old&from=now-5m")
                        .get("count")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void aFileSentTwiceWithNowCountsOnce() {
        TestBatch batch = new TestBatch("twice", "jvm", 1, LAST_YEAR).cpu("m.A.x", 9);
        Map.of("twice-dwell", dwellFile(batch), "twice-pprof", batch.file("cpu", Export.PPROF))
                .forEach((service, file) -> {
                    upload("now=true&service=" + service, file);
                    AggregatedHttpResponse again = upload("now=true&service=" + service, file);

                    assertThat(again.contentUtf8()).contains("already-stored");
                    assertThat(total("service=" + service)).isEqualTo(9);
                });
    }

    @Test
    void nowIsTheTimeOfTheLastSampleThoughTheHeaderEndsEarlier() {
        long second = 1_000_000_000;
        byte[] file = new MadeChunk(LAST_YEAR * TestBatch.MILLI, second)
                .cpu(second / 2, 1, 1, 30, false)
                .cpu(200 * second, 1, 1, 12, false)
                .bytes();

        upload("service=late&now=true", file);

        assertThat(total("service=late")).isEqualTo(42);
    }

    @Test
    void anAgentsFileDoesNotRepeatWhatTheAgentSent() {
        TestBatch batch = batch("both");
        client.push(batch.bytes());

        assertThat(TestClient.json(upload("service=both", dwellFile(batch))
                                .content()
                                .array())
                        .get("duplicates")
                        .asInt())
                .isEqualTo(1);
        assertThat(total("service=both")).isEqualTo(42);
    }

    @Test
    void aFileWithOneBadBatchStoresNothing() {
        TestBatch bad = batch("half")
                .with(batch -> batch.setSequence(2)
                        .addPayloads(Payload.newBuilder().setData(ByteString.copyFromUtf8("PK\3\4"))));

        assertThat(error(upload("service=half", dwellFile(batch("half"), bad))))
                .startsWith("400")
                .contains("zip archive");
        assertThat(error(upload("service=half", new byte[0]))).isEqualTo("400 it is empty");
        assertThat(total("service=half")).isZero();
    }

    @Test
    void otlpResourcesBecomeServicesWithoutTheirCommandLines() throws IOException {
        ProfilesData.Builder request = ProfilesData.parseFrom(batch("x").file("cpu", Export.OTLP)).toBuilder();
        request.addResourceProfiles(request.getResourceProfiles(0));
        Map.of("service.name", "named", "region", "eu", "process.command_line", "java -Dpassword=s3cret")
                .forEach((key, value) -> request.getResourceProfilesBuilder(0)
                        .getResourceBuilder()
                        .addAttributes(KeyValue.newBuilder()
                                .setKey(key)
                                .setValue(AnyValue.newBuilder().setStringValue(value))));
        byte[] body = request.build().toByteArray();

        assertThat(client.call("opentelemetry.proto.collector.profiles.v1development.ProfilesService/Export", body)
                        .join()
                        .code())
                .isEqualTo(Status.Code.OK);
        assertThat(client.http()
                        .post("/v1development/profiles?service=unnamed", body)
                        .status()
                        .code())
                .isEqualTo(200);

        assertThat(total("service=named&label=region%3Deu")).isEqualTo(42);
        assertThat(total("service=unnamed")).isEqualTo(42);
        assertThat(client.api("services").toString()).doesNotContain("s3cret");
        assertThat(error(client.http().post("/v1development/profiles", new byte[] {-1})))
                .startsWith("400");
    }

    /** As OpenTelemetry's eBPF profiler sends them: counts of samples with a period, and a resource for each process. */
    @Test
    void hundredsOfProcessesInOneRequestAreCpuTime() {
        ProfilesData.Builder request = ProfilesData.newBuilder();
        ProfilesDictionary.Builder dictionary =
                request.getDictionaryBuilder().addAllStringTable(List.of("", "samples", "count", "cpu", "nanoseconds"));
        for (int process = 0; process < 300; process++) {
            dictionary.addStringTable("work" + process + "x".repeat(1000));
            dictionary.addFunctionTableBuilder().setNameStrindex(5 + process);
            dictionary.addLocationTableBuilder().addLinesBuilder().setFunctionIndex(process);
            dictionary.addStackTableBuilder().addLocationIndices(process);
            var resource = request.addResourceProfilesBuilder();
            resource.getResourceBuilder()
                    .addAttributesBuilder()
                    .setKey("process.pid")
                    .getValueBuilder()
                    .setIntValue(process + 1);
            var profile =
                    resource.addScopeProfilesBuilder().addProfilesBuilder().setPeriod(50_000_000);
            profile.getSampleTypeBuilder().setTypeStrindex(1).setUnitStrindex(2);
            profile.getPeriodTypeBuilder().setTypeStrindex(3).setUnitStrindex(4);
            profile.addSamplesBuilder().setStackIndex(process).addValues(2);
        }

        assertThat(client.http()
                        .post(
                                "/v1development/profiles?service=host",
                                request.build().toByteArray())
                        .status()
                        .code())
                .isEqualTo(200);

        assertThat(total("service=host&type=cpu")).isEqualTo(300 * 100_000_000L);
        assertThat(client.api("top?service=host&label=process.pid%3D8")
                        .at("/frames/0/name")
                        .asText())
                .startsWith("work7x");
    }
}
