package dev.dwell.formats.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.dwell.core.Note;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.Recording;
import dev.dwell.core.slow.Explanation;
import dev.dwell.core.slow.SlowSummary;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.Export;
import dev.dwell.formats.Profiles;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import dev.dwell.formats.jfr.MadeChunk;
import dev.dwell.protocol.DwellFile;
import dev.dwell.protocol.v1.*;
import dev.dwell.protocol.v1.CallSpans;
import dev.dwell.protocol.v1.CallTotal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

public class DwellReaderTest {
    private static final long SECOND = 1_000_000_000;
    private static final CallTotal STATEMENT = CallTotal.newBuilder()
            .setKind("sql")
            .setName("select a from t")
            .setCount(1)
            .build();

    /** One second in which thread "one" spends 30 of 100 CPU nanoseconds on a request, and a slow request is seen once. */
    private static Batch batch(int sequence) {
        long start = (10 + sequence) * SECOND;
        byte[] chunk = new MadeChunk(start, SECOND)
                .cpu(100, 1, 1, 30, false)
                .cpu(200, 1, 1, 20, false)
                .cpu(100, 2, 1, 40, false)
                .bytes();
        return Batch.newBuilder()
                .setFormatVersion(1)
                .setInstance("jvm")
                .setSequence(sequence)
                .setService("shop")
                .putLabels("zone", "a")
                .setStartUnixNanos(start)
                .setEndUnixNanos(start + SECOND)
                .setProcessCpuNanos(200)
                .putUnsampledCpuNanos("GC", 10)
                .addPayloads(Payload.newBuilder()
                        .setFormat("jfr")
                        .setData(ByteString.copyFrom(chunk))
                        .addRequests(ScopedRequest.newBuilder().setName("GET /").putLabels("tenant", "t"))
                        .addScopes(ThreadScopes.newBuilder()
                                .setJavaThreadId(1)
                                .addGapNanos(start + 50)
                                .addDurationNanos(150)
                                .addRequest(0)))
                .addRequestCounts(
                        RequestCount.newBuilder().setName("GET /").setCount(3).addCalls(STATEMENT))
                .setStacks(StackTree.newBuilder()
                        .addFrames(
                                StackFrame.newBuilder().setClassName("app.Main").setMethod("nap"))
                        .addParent(0)
                        .addFrame(0))
                .addSlowRequests(SlowFragment.newBuilder()
                        .setId(7)
                        .addCallTotals(STATEMENT)
                        .setCallSpans(CallSpans.newBuilder()
                                .addCall(0)
                                .addTask(1)
                                .addOffset(0)
                                .addDurationNanos(0))
                        .setName("GET /")
                        .setStartUnixNanos(10 * SECOND)
                        .setDurationNanos((sequence + 1) * SECOND)
                        .addTasks(SlowTask.newBuilder()
                                .setId(1)
                                .setThreadName("one")
                                .setStartOffset(0))
                        .addSnapshots(SlowSnapshot.newBuilder()
                                .setTask(1)
                                .setOffset(sequence * SECOND + SECOND / 2)
                                .setIntervalNanos(SECOND)
                                .setState("BLOCKED")
                                .setStack(1)))
                .build();
    }

    public static byte[] file(int... sequences) {
        var out = new ByteArrayOutputStream();
        out.writeBytes(DwellFile.header());
        Arrays.stream(sequences)
                .forEach(sequence ->
                        out.writeBytes(DwellFile.record(batch(sequence).toByteArray())));
        return out.toByteArray();
    }

    public static byte[] encodedBatch() {
        return batch(0).toByteArray();
    }

    private static Recording read(byte[] file) {
        return Recordings.read(file, ReadOptions.SUMS);
    }

    @Test
    void batchesAddUpOnceEachAndJoinTheirRequests() {
        Recording recording = read(file(0, 1, 1));

        Profile all = recording.select(Profiles.query("label", "zone=a"));
        Profile endpoint = recording.select(Profiles.query("request", "GET /"));
        assertThat(Profiles.stacks(all))
                .isEqualTo(Map.of(List.of("app.Main.main", "app.Main.work"), 180L, List.of("[JVM: GC]"), 20L));
        assertThat(Trust.of(all).coverage()).isEqualTo(0.5);
        assertThat(List.of(endpoint.totalWeight(), endpoint.provenance().operations()))
                .containsExactly(60L, 6L);
        assertThat(recording.select(Profiles.query("label", "tenant=t")).totalWeight())
                .isEqualTo(60);
        SlowSummary slow = new Explanation(recording.slowRequests().get(0), AppFrames.DEFAULT).summary();
        assertThat(recording.slowRequests()).hasSize(1);
        assertThat(List.of(slow.id(), slow.culprit(), slow.breakdown().get("lock")))
                .containsExactly("jvm:7", "app.Main.nap", 2000.0);
    }

    /** Thread "one" does work of 30 after two hops, and of 20 after one whose stack was not taken. */
    private static byte[] handedOver(int firstParent) {
        Batch.Builder batch = batch(0).toBuilder();
        Payload.Builder payload = batch.getPayloads(0).toBuilder()
                .setStacks(batch.getStacks())
                .addHandOvers(HandOver.newBuilder().setParent(firstParent).setStack(1))
                .addHandOvers(HandOver.newBuilder().setParent(1).setStack(1))
                .addHandOvers(HandOver.newBuilder());
        ThreadScopes.Builder scopes = payload.getScopes(0).toBuilder()
                .addHandOver(2)
                .addGapNanos(0)
                .addDurationNanos(50)
                .addRequest(0)
                .addHandOver(3);
        var out = new ByteArrayOutputStream();
        out.writeBytes(DwellFile.header());
        out.writeBytes(DwellFile.record(
                batch.setPayloads(0, payload.setScopes(0, scopes)).build().toByteArray()));
        return out.toByteArray();
    }

    @Test
    void handedOverWorkIsStackedOnlyWhenAskedFor() throws IOException {
        Query query = Profiles.query("stacked", "true");
        Profile stacked = Recordings.readFor(Bytes.of(handedOver(0)), query, ReadOptions.SUMS)
                .select(query);

        assertThat(Profiles.stacks(stacked))
                .isEqualTo(Map.of(
                        List.of(
                                        "app.Main.nap",
                                        "[handed over]",
                                        "app.Main.nap",
                                        "[handed over]",
                                        "app.Main.main",
                                        "app.Main.work"),
                                30L,
                        List.of("[stack not taken]", "[handed over]", "app.Main.main", "app.Main.work"), 20L,
                        List.of("app.Main.main", "app.Main.work"), 40L,
                        List.of("[JVM: GC]"), 10L));
        assertThat(stacked.provenance().notes())
                .contains(
                        new Note(
                                "stacked",
                                "50.0% of the samples' weight is handed-over work, and 60.0% of that was stacked; the rest is under [stack not taken]."));
        assertThat(stacked.contexts())
                .allMatch(context ->
                        Set.of("zone", "tenant").containsAll(context.labels().keySet()));
        assertThat(Profiles.stacks(Profiles.read(Profiles.export(stacked, Export.PPROF))))
                .isEqualTo(Profiles.stacks(stacked));
        for (ReadOptions options : List.of(ReadOptions.SUMS, ReadOptions.SAMPLES)) {
            assertThat(Profiles.stacks(Recordings.read(handedOver(0), options)
                            .select(Query.ALL)
                            .withoutLines()))
                    .isEqualTo(Map.of(List.of("app.Main.main", "app.Main.work"), 90L, List.of("[JVM: GC]"), 10L));
        }
    }

    @Test
    void aHandOverThatIsItsOwnParentIsRefused() {
        assertThatThrownBy(() -> Recordings.read(handedOver(1), ReadOptions.SAMPLES))
                .hasMessageContaining("hand-overs are malformed");
    }

    @Test
    void anOffsetCountsFromTheFilesStart() throws IOException {
        Profile later = Recordings.readFor(Bytes.of(file(0, 1, 2)), Profiles.query("from", "+1s"), ReadOptions.SUMS)
                .select(Query.ALL);

        assertThat(List.of(
                        later.totalWeight(),
                        later.provenance().operations(),
                        later.provenance().durationNanos()))
                .containsExactly(200L, 6L, 2 * SECOND);
        assertThat(Profiles.codes(later)).doesNotContain("outside-range");
    }

    @Test
    void aRangeDoesNotCutASlowRequestShort() throws IOException {
        Recording recording =
                Recordings.readFor(Bytes.of(file(0, 1, 2, 3)), Profiles.query("to", "+1s"), ReadOptions.SUMS);

        SlowSummary slow = new Explanation(recording.slowRequests().get(0), AppFrames.DEFAULT).summary();
        assertThat(slow.breakdown().get("lock")).isEqualTo(4000.0);
    }

    @Test
    void aCutOrDamagedFileKeepsItsWholeBatchesAndSaysSo() {
        byte[] file = file(0, 1, 2);
        file[100] ^= 1;

        Profile left = read(Arrays.copyOf(file, file.length - 5)).select(Query.ALL);

        assertThat(left.totalWeight()).isEqualTo(100);
        assertThat(Profiles.codes(left)).contains("input-cut", "batches-dropped");
    }

    @Test
    void aFileFromANewerVersionIsRefused() {
        byte[] file = file(0);
        file[7] = 2;

        assertThatThrownBy(() -> read(file)).hasMessageContaining("format version 2");
    }
}
