package dev.dwell.e2e.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.host.Reading;
import dev.dwell.host.ResourceReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What is read of each collector from outside, held to its own log. */
class CollectorReadingsTest {
    private static final Pattern PAUSE = Pattern.compile("(?m)GC\\(\\d+\\) (?:\\w: )?Pause .* (\\d+\\.\\d+)ms$");

    static Stream<Arguments> collectors() {
        return Jdk.all().stream()
                .filter(jdk -> jdk.feature() >= 17)
                .flatMap(jdk ->
                        Stream.of("Serial", "Parallel", "G1", "Z", "Shenandoah").map(name -> Arguments.of(jdk, name)));
    }

    private static double[] pauses(Path log) throws IOException {
        return PAUSE.matcher(Files.readString(log))
                .results()
                .mapToDouble(pause -> Double.parseDouble(pause.group(1)))
                .toArray();
    }

    @ParameterizedTest
    @MethodSource("collectors")
    void pausesAndTheLimitAreTheCollectorsOwn(Jdk jdk, String collector, @TempDir Path folder) throws IOException {
        Path log = folder.resolve("gc.log");
        String tags = collector.equals("Z") ? "gc+phases" : "gc";
        try (Child program = Jvm.on(jdk)
                .options("-XX:+Use" + collector + "GC", "-Xmx256m", "-XX:NewRatio=1", "-Xlog:" + tags + ":file=" + log)
                .start(Leaks.class, "bounded-cache", 2000)) {
            program.awaitOutput("ready");
            await().atMost(Child.PATIENCE).until(() -> pauses(log).length >= 12);
            program.signal("STOP");
            Reading now = new Reading(1);
            new ResourceReader(Path.of("/"), Long.toString(program.pid())).readJvm(now);
            Reading atStart = new Reading(0);
            atStart.count("gc.pause.nanos", 0);
            var logged = Arrays.stream(pauses(log)).summaryStatistics();

            // The signal may fall inside a pause, and each counter also has the time in which threads came to a stop.
            assertThat(now.amountsSince(atStart).get("gc.pause.nanos") / 1e6)
                    .isCloseTo(
                            logged.getSum(),
                            within(logged.getMax() + 0.25 * logged.getSum() + 2.0 * logged.getCount()));
            assertThat(now.levels().get("heap.max.bytes")).isCloseTo(256 << 20, within(4096.0));
        }
    }
}
