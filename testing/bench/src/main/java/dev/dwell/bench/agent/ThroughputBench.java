package dev.dwell.bench.agent;

import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Scratch;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.DoubleStream;

/**
 * Throughput lost on an allocation-heavy program. Identical JVMs differ by more than any profiler costs, so it compares
 * slices with the profiler on and off inside one JVM, in operations for each second of the whole process's CPU.
 */
public final class ThroughputBench {
    private ThroughputBench() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println("| JDK | Profiler | Throughput lost | 95% interval | Allocation |\n|---|---|---|---|---|");
        for (Jdk jdk : Jdk.all()) {
            for (Profilers profiler : Profilers.chosen(arguments, Profilers.DEFAULTS)) {
                if (profiler != Profilers.NONE) {
                    measure(jdk, profiler);
                }
            }
        }
    }

    private static void measure(Jdk jdk, Profilers profiler) throws IOException {
        try (Scratch folder = new Scratch();
                Child child = Jvm.on(jdk)
                        .options("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch", "-Djdk.attach.allowAttachSelf")
                        .start(
                                Slices.class,
                                profiler,
                                folder.resolve("."),
                                profiler == Profilers.ASYNC ? Profilers.asyncLibrary(folder) : Product.agentJar())) {
            String out = child.finish(Duration.ofMinutes(10)).orFail().out();
            double[] losses = out.lines()
                    .filter(line -> line.startsWith("loss "))
                    .mapToDouble(line -> 100 * Figures.after("loss", line))
                    .toArray();
            double mean = DoubleStream.of(losses).average().orElseThrow();
            double variance = DoubleStream.of(losses)
                            .map(loss -> (loss - mean) * (loss - mean))
                            .sum()
                    / (losses.length - 1);
            double margin = Slices.STUDENT_T * Math.sqrt(variance / losses.length);
            Figures.row(
                    "%d | %s | %.1f%% | %.1f%% to %.1f%% | %.1f GB/s",
                    jdk.feature(),
                    profiler.label,
                    mean,
                    mean - margin,
                    mean + margin,
                    Figures.after("bytes/s", out) / 1e9);
        }
    }
}
