package dev.dwell.bench.slow;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.bench.agent.Figures;
import dev.dwell.e2e.agent.Storm;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.StreamSupport;

/** The watchdog's pauses, by the JVM's own safepoint log, when a thousand requests turn slow at once. */
public final class StormBench {
    private static final int MILLIS = 25_000;

    /** The first form is JDK 11's, in seconds, and does not name the operation. */
    private static final Pattern PAUSE = Pattern.compile(
            "region: ThreadDump\\n(?:.*Leaving.*\\n)?.*stopped: ([\\d.]+) seconds|\"ThreadDump\".*Total: (\\d+) ns");

    private StormBench() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println("| JDK | Time in the watchdog's pauses | Longest | Counted | Observed, busy endpoint"
                + " | Observed, quiet endpoint |\n|---|---|---|---|---|---|");
        for (Jdk jdk : Jdk.all()) {
            measure(jdk);
        }
    }

    private static void measure(Jdk jdk) throws IOException {
        try (Scratch folder = new Scratch()) {
            Path log = folder.resolve("safepoints.log");
            String out = Jvm.on(jdk)
                    .agent("file=" + folder.resolve("out"), "start.wait=true")
                    .options("-Xlog:safepoint:file=" + log)
                    .run(Storm.class, MILLIS)
                    .orFail()
                    .out();
            double[] pauses = PAUSE.matcher(Files.readString(log))
                    .results()
                    .mapToDouble(match -> match.group(1) == null
                            ? Long.parseLong(match.group(2)) / 1e9
                            : Double.parseDouble(match.group(1)))
                    .toArray();
            Recording recording = new Recording(folder.resolve("out"));
            JsonNode requests = recording.slow().path("requests");
            long counted = recording.read(List.of("summary")).findValues("slowCount").stream()
                    .mapToLong(JsonNode::asLong)
                    .sum();
            Figures.row(
                    "%d | %.2f%% | %.1f ms | %d of %d | %.1f s | %.1f s",
                    jdk.feature(),
                    100 * DoubleStream.of(pauses).sum() / Figures.after("seconds", out),
                    1000 * DoubleStream.of(pauses).max().orElse(0),
                    counted,
                    Storm.MANY + Storm.FEW,
                    observedSeconds(requests, "GET /many"),
                    observedSeconds(requests, "GET /few"));
        }
    }

    private static double observedSeconds(JsonNode requests, String name) {
        return StreamSupport.stream(requests.spliterator(), false)
                        .filter(request -> request.path("name").asText().equals(name))
                        .mapToDouble(request -> request.path("durationMs").asDouble()
                                - request.at("/breakdown/unobserved").asDouble())
                        .sum()
                / 1000;
    }
}
