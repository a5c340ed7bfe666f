package dev.dwell.bench.agent;

import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Throughput, peak RSS and the longest pause for stacks of {@link Burdens}, on JDK 17 and later. It may name one load. */
public final class BurdensBench {
    private static final Pattern PAUSE = Pattern.compile("\"ThreadDump\".*Total: (\\d+) ns");

    private BurdensBench() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println(
                "| JDK | Load | Agent | Steps a second | Peak RSS | Longest pause |\n|---|---|---|---|---|---|");
        for (Jdk jdk : Jdk.all()) {
            for (String load : arguments.length > 0 ? List.of(arguments) : List.of("deep", "threads")) {
                for (Profilers profiler : List.of(Profilers.NONE, Profilers.DWELL, Profilers.TIMER, Profilers.ASYNC)) {
                    measure(jdk, load, profiler);
                }
            }
        }
    }

    private static void measure(Jdk jdk, String load, Profilers profiler) throws IOException {
        try (Scratch folder = new Scratch()) {
            Path log = folder.resolve("safepoints.log");
            String out = profiler.jvm(jdk, folder)
                    .options("-XX:+UseG1GC", "-Xlog:safepoint:file=" + log)
                    .run(Burdens.class, load)
                    .orFail()
                    .out();
            Figures.row(
                    "%d | %s | %s | %,.0f | %.0f MB | %.0f ms",
                    jdk.feature(),
                    load,
                    profiler.label,
                    Figures.after("rate", out),
                    Figures.after("peak", out) / 1024,
                    PAUSE.matcher(Files.readString(log))
                            .results()
                            .mapToDouble(match -> Long.parseLong(match.group(1)) / 1e6)
                            .max()
                            .orElse(0));
        }
    }
}
