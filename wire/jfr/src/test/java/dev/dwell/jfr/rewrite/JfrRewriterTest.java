package dev.dwell.jfr.rewrite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dwell.jfr.SampleTimes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JfrRewriterTest {
    private static final String SECRET = "hunter2-long-enough-to-be-pooled";

    @Name("test.Kept")
    static class Kept extends Event {
        String text;
    }

    @Name("test.Dropped")
    static class Dropped extends Event {
        String text;
    }

    @TempDir
    Path folder;

    private Path record() throws IOException {
        Path file = folder.resolve("all.jfr");
        try (var recording = new Recording()) {
            recording.enable("jdk.InitialSystemProperty");
            recording.start();
            for (int i = 0; i < 50; i++) {
                var kept = new Kept();
                kept.text = "a text that is pooled when repeated " + i % 2;
                kept.commit();
                var dropped = new Dropped();
                dropped.text = SECRET;
                dropped.commit();
            }
            recording.stop();
            recording.dump(file);
        }
        return file;
    }

    private static List<String> describe(Stream<RecordedEvent> events) {
        return events.map(RecordedEvent::toString).toList();
    }

    @Test
    void keepsAllowedEventsWholeAndLeavesNoTraceOfOthers() throws IOException {
        Path all = record();
        byte[] original = Files.readAllBytes(all);

        byte[] rewritten = JfrRewriter.keepOnly(original, Set.of("test.Kept"), name -> false);
        assertThat(new String(original, ISO_8859_1)).contains(SECRET, "java.class.path");
        assertThat(new String(rewritten, ISO_8859_1)).doesNotContain(SECRET, "java.class.path", "test.Dropped");
        var expected = RecordingFile.readAllEvents(all).stream()
                .filter(event -> event.getEventType().getName().equals("test.Kept"));
        var actual = RecordingFile.readAllEvents(Files.write(folder.resolve("kept.jfr"), rewritten)).stream();
        assertThat(describe(actual)).hasSize(50).containsExactlyInAnyOrderElementsOf(describe(expected));
    }

    @Test
    void theJdkReadsChunksThatDeclareDifferentEvents() throws IOException {
        byte[] original = Files.readAllBytes(record());
        Path both = Files.write(
                folder.resolve("both.jfr"), JfrRewriter.keepOnly(original, Set.of("test.Kept"), name -> false));
        Files.write(
                both, JfrRewriter.keepOnly(original, Set.of("test.Dropped"), name -> false), StandardOpenOption.APPEND);

        assertThat(RecordingFile.readAllEvents(both).stream()
                        .collect(groupingBy(event -> event.getEventType().getName(), counting())))
                .isEqualTo(Map.of("test.Kept", 50L, "test.Dropped", 50L));
    }

    @Name("test.Thrown")
    static class Thrown extends Event {
        String message = SECRET;
        int after = 7;
    }

    @Test
    void leavesOutMessages() throws IOException {
        Path file = folder.resolve("thrown.jfr");
        try (var recording = new Recording()) {
            recording.start();
            IntStream.range(0, 5).forEach(i -> new Thrown().commit());
            recording.stop();
            recording.dump(file);
        }

        byte[] rewritten = JfrRewriter.keepOnly(Files.readAllBytes(file), Set.of("test.Thrown"), name -> true);

        assertThat(new String(rewritten, ISO_8859_1)).doesNotContain(SECRET);
        assertThat(RecordingFile.readAllEvents(Files.write(file, rewritten)))
                .extracting(event -> event.getString("message") + event.getInt("after"))
                .containsExactly("null7", "null7", "null7", "null7", "null7");
    }

    @Test
    void sampleTimesAgreeWithTheJdkReader() throws IOException {
        Path all = record();
        List<Long> times = new ArrayList<>();

        JfrRewriter.Filter noting = (chunk, event) -> {
            SampleTimes.visit(chunk, event, (name, thread, nanos) -> {
                assertThat(thread).isEqualTo(Thread.currentThread().getId());
                times.add(nanos);
            });
            return true;
        };
        JfrRewriter.keepOnly(Files.readAllBytes(all), Set.of("test.Kept"), name -> false, noting, new byte[0]);

        Instant first = RecordingFile.readAllEvents(all).stream()
                .filter(event -> event.getEventType().getName().equals("test.Kept"))
                .map(RecordedEvent::getStartTime)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        assertThat(times).hasSize(50);
        assertThat(Collections.min(times))
                .isCloseTo(first.getEpochSecond() * 1_000_000_000 + first.getNano(), within(10L));
    }
}
