package dev.dwell.formats.jfr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.FrameNames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.Recording;
import dev.dwell.formats.Bytes;
import dev.dwell.formats.Profiles;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JfrReaderTest {
    private static byte[] chunk;
    private static List<RecordedEvent> oracle;

    @BeforeAll
    static void record(@TempDir Path folder) throws Exception {
        chunk = OwnRecording.make();
        oracle = RecordingFile.readAllEvents(Files.write(folder.resolve("own.jfr"), chunk));
    }

    private static Stream<RecordedEvent> events(String name) {
        return oracle.stream().filter(event -> event.getEventType().getName().equals(name));
    }

    private static Map<List<String>, Long> stacks(Stream<RecordedEvent> events, ToLongFunction<RecordedEvent> weight) {
        return events.collect(Collectors.groupingBy(JfrReaderTest::names, Collectors.summingLong(weight)));
    }

    private static List<String> names(RecordedEvent event) {
        Deque<String> names = new ArrayDeque<>();
        event.getStackTrace()
                .getFrames()
                .forEach(frame -> names.push(
                        FrameNames.normalize(frame.getMethod().getType().getName()) + "."
                                + frame.getMethod().getName()));
        if (event.getStackTrace().isTruncated()) {
            names.push("[truncated]");
        }
        return List.copyOf(names);
    }

    private static byte[] join(byte[]... parts) {
        var all = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    private static Profile alloc(byte[] data) {
        return Recordings.read(data, ReadOptions.SUMS).select(Profiles.query("type", "alloc"));
    }

    @Test
    void everyStackAndWeightAgreesWithTheJdksReader() {
        Profile cpu = Profiles.read(chunk);

        assertThat(Profiles.stacks(cpu))
                .isNotEmpty()
                .isEqualTo(stacks(events("jdk.ExecutionSample"), event -> 10_000_000));
        assertThat(Profiles.codes(cpu)).contains("biased-sampler");
        assertThat(Profiles.stacks(alloc(chunk)))
                .isNotEmpty()
                .isEqualTo(stacks(events("jdk.ObjectAllocationOutsideTLAB"), event -> event.getLong("allocationSize")));
    }

    @Test
    void timesLinesThreadsAndClassesAgreeWithTheJdksReader() {
        Profile timed = Recordings.read(chunk, ReadOptions.SAMPLES).select(Profiles.query("type", "alloc"));
        RecordedEvent expected = events("jdk.ObjectAllocationOutsideTLAB")
                .max(Comparator.comparing((RecordedEvent event) -> event.getLong("allocationSize"))
                        .thenComparing(RecordedEvent::getStartTime))
                .orElseThrow();

        int row = IntStream.range(0, timed.size())
                .boxed()
                .max(Comparator.<Integer>comparingLong(timed::weight).thenComparingLong(timed::time))
                .orElseThrow();

        assertThat(Duration.between(expected.getStartTime(), Units.instant(timed.time(row)))
                        .abs())
                .isLessThan(Duration.ofNanos(10));
        assertThat(timed.stacks().frame(timed.stack(row)).line())
                .isEqualTo(expected.getStackTrace().getFrames().get(0).getLineNumber());
        assertThat(timed.context(row).thread()).isEqualTo(expected.getThread().getJavaName());
        assertThat(timed.context(row).objectClass()).isEqualTo("byte[]");
    }

    @Test
    void waitingForALockIsContentionAndWaitingForWorkIsNot() {
        Recording recording = Recordings.read(chunk, ReadOptions.SUMS);

        assertThat(recording.find("lock", null).contexts())
                .extracting(Context::thread)
                .containsExactly("waiter");
        assertThat(recording.find(null, "jdk.ThreadPark").totalCount())
                .isEqualTo(events("jdk.ThreadPark").count())
                .isGreaterThan(1);
    }

    @Test
    void aTimeRangeSplitsTheSamplesExactly() throws IOException {
        Instant middle = events("jdk.ExecutionSample")
                .map(RecordedEvent::getStartTime)
                .sorted()
                .skip(events("jdk.ExecutionSample").count() / 2)
                .findFirst()
                .orElseThrow()
                .minusNanos(100);

        long later = Recordings.readFor(Bytes.of(chunk), Profiles.query("from", middle.toString()), ReadOptions.SUMS)
                .select(Query.ALL)
                .totalCount();

        assertThat(later)
                .isEqualTo(events("jdk.ExecutionSample")
                        .filter(event -> event.getStartTime().isAfter(middle))
                        .count());
    }

    @Test
    void manyChunksReadInParallelAddUp() {
        byte[][] copies = new byte[30][];
        Arrays.fill(copies, chunk);

        assertThat(alloc(join(copies)).totalWeight())
                .isEqualTo(30 * alloc(chunk).totalWeight());
    }

    @Test
    void wholeChunksSurviveACutOneWhereverItLies() throws IOException {
        byte[] cut = Arrays.copyOf(chunk, chunk.length / 2);
        byte[] packed = Profiles.gzip(join(chunk, chunk));

        for (byte[] file : List.of(join(chunk, cut), join(cut, chunk), Arrays.copyOf(packed, packed.length - 2000))) {
            assertThat(alloc(file).totalWeight()).isEqualTo(alloc(chunk).totalWeight());
            assertThat(Profiles.codes(alloc(file))).contains("chunks-dropped");
        }
        assertThatThrownBy(() -> alloc(cut))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("the chunk is cut");
    }

    @Test
    void anAbsentTypeListsThosePresent() {
        assertThatThrownBy(() -> Recordings.readFor(Bytes.of(chunk), Profiles.query("type", "wall"), ReadOptions.SUMS)
                        .select(Profiles.query("type", "wall")))
                .hasMessageEndingWith("its types are: cpu, alloc, lock, park");
    }
}
