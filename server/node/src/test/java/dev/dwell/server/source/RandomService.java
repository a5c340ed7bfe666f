package dev.dwell.server.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dwell.core.answer.Report;
import dev.dwell.core.profile.Context;
import dev.dwell.core.query.Question;
import dev.dwell.core.source.RecordingSource;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import dev.dwell.formats.json.Json;
import dev.dwell.protocol.DwellFile;
import dev.dwell.protocol.v1.CallTotal;
import dev.dwell.server.TestBatch;
import dev.dwell.server.TestClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Four hours of a few JVMs, and questions about them, all from one seed. */
final class RandomService {
    private static final long HOUR = 3_600_000;
    private static final List<String> REQUESTS = List.of("GET /a", "GET /b", "POST /c");

    private final String service;
    private final long startMs;
    private final Random random;
    private final List<byte[]> batches = new ArrayList<>();

    RandomService(String service, long startMs, long seed) {
        this.service = service;
        this.startMs = startMs;
        random = new Random(seed);
        for (int sequence = 1; sequence <= 60; sequence++) {
            // A third of the batches lie across the end of an hour.
            long offset = sequence % 3 == 0
                    ? (1 + random.nextInt(3)) * HOUR - random.nextInt(10_001)
                    : random.nextLong(4 * HOUR - 10_000);
            batches.add(batch(random.nextInt(4), sequence, startMs + offset).bytes());
        }
    }

    private TestBatch batch(int jvm, int sequence, long atMs) {
        TestBatch batch = new TestBatch(service, service + jvm, sequence, atMs)
                .label("zone", "z" + jvm % 2)
                .label("host", "h" + jvm);
        for (int sample = 0; sample < 12; sample++) {
            Context context = Context.ofThread("t" + random.nextInt(3))
                    .withRequest(pick(REQUESTS), "trace" + random.nextInt(3), Map.of());
            batch.sample(
                    sample % 3 == 0 ? "alloc" : "cpu",
                    "m.A.main:" + (1 + random.nextInt(3)) + ";m.B.f" + random.nextInt(5),
                    1 + random.nextInt(1000),
                    context);
        }
        REQUESTS.forEach(name -> batch.requests(name, 1 + random.nextInt(50)));
        CallTotal.Builder call = CallTotal.newBuilder()
                .setKind("sql")
                .setName("select " + random.nextInt(3))
                .setCount(1 + random.nextInt(9))
                .setRequests(1)
                .setTotalNanos(random.nextInt(900_000));
        batch.with(own ->
                own.setRequestCounts(0, own.getRequestCounts(0).toBuilder().addCalls(call)));
        return random.nextInt(4) > 0
                ? batch
                : batch.slow(
                        sequence, pick(REQUESTS), "", atMs + 1_000, 0, 600 + random.nextInt(5_000), true, "reserve");
    }

    List<byte[]> batches() {
        return batches;
    }

    Report<?> report() {
        return pick(List.of(Report.TOP, Report.TOP, Report.ENDPOINTS, Report.SLOW));
    }

    Map<String, List<String>> question(Report<?> report) {
        Map<String, String> asked = new TreeMap<>(Map.of(
                "service",
                service,
                "from",
                moment(random.nextInt(2)),
                "to",
                moment(3 + random.nextInt(2)),
                "limit",
                "0"));
        List<List<String>> filters = new ArrayList<>(List.of(
                List.of("label", "zone=z1"),
                List.of("host", "h2"),
                List.of("instance", service + 1),
                List.of("request", pick(REQUESTS))));
        if (report.equals(Report.TOP)) {
            asked.put("by", pick(List.of("method", "line", "thread", "request")));
            filters.addAll(List.of(
                    List.of("type", "alloc"),
                    List.of("thread", "t1"),
                    List.of("trace", "trace2"),
                    List.of("focus", "f[12]")));
        }
        Collections.shuffle(filters, random);
        filters.stream().limit(random.nextInt(3)).forEach(filter -> asked.put(filter.get(0), filter.get(1)));
        return asked.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> List.of(entry.getValue())));
    }

    private String moment(int hour) {
        return Long.toString(startMs
                + hour * HOUR
                + pick(List.of(0, 0, random.nextInt(20_000) - 10_000, random.nextInt(1_800_000))));
    }

    Object answerOfFile(Report<?> report, Map<String, List<String>> parameters) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.write(DwellFile.header());
        for (byte[] batch : batches) {
            file.write(DwellFile.record(batch));
        }
        Question question = Question.of(parameters, Clock.systemUTC());
        return report.of(
                new RecordingSource(Recordings.read(
                        file.toByteArray(),
                        ReadOptions.SUMS.withDetail(true, ReadOptions.Lines.ALL).selecting(question.query()))),
                question);
    }

    /** An answer without what says where it came from. Only a store gives the instance as a label. */
    static JsonNode figures(Object answer) {
        ObjectNode json = (ObjectNode) TestClient.json(Json.bytes(answer));
        json.findParents("labels").forEach(parent -> ((ObjectNode) parent.get("labels")).remove("instance"));
        return json.remove(List.of("notes"));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
