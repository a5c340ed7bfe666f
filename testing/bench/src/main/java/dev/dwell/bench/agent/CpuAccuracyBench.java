package dev.dwell.bench.agent;

import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Scratch;
import java.io.IOException;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The total-variation distance between each profiler's CPU by thread group and the threads' own clocks. */
public final class CpuAccuracyBench {
    private static final int SECONDS = 20;

    private CpuAccuracyBench() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println("| JDK | Profiler | Load | Error | CPU covered |\n|---|---|---|---|---|");
        for (Jdk jdk : Jdk.all()) {
            for (Profilers profiler : Profilers.chosen(arguments, List.of(Profilers.values()))) {
                if (profiler != Profilers.NONE) {
                    measure(jdk, profiler, 0);
                    measure(jdk, profiler, 4 * Runtime.getRuntime().availableProcessors());
                }
            }
        }
    }

    private static void measure(Jdk jdk, Profilers profiler, int spinners) throws IOException {
        try (Scratch folder = new Scratch()) {
            String out = profiler.jvm(jdk, folder)
                    .run(CpuGroups.class, SECONDS, spinners)
                    .orFail()
                    .out();
            Recording recording = new Recording(folder.resolve("out"));
            double[] truth = CpuGroups.GROUPS.stream()
                    .mapToDouble(group -> Figures.after("cpu " + group, out))
                    .toArray();
            double[] seen = CpuGroups.GROUPS.stream()
                    .mapToDouble(group -> (profiler == Profilers.JFR
                                    ? recording.top("--thread", "^" + group + "-", "--event", "jdk.ExecutionSample")
                                    : recording.top("--thread", "^" + group + "-"))
                            .path("total")
                            .asDouble())
                    .toArray();
            double allTruth = DoubleStream.of(truth).sum();
            double allSeen = DoubleStream.of(seen).sum();
            double error = IntStream.range(0, truth.length)
                    .mapToDouble(i -> Math.abs(truth[i] / allTruth - seen[i] / allSeen) / 2)
                    .sum();
            Figures.row(
                    "%d | %s | %s | %.3f | %.0f%%",
                    jdk.feature(),
                    profiler.label,
                    spinners > 0 ? "saturated" : "light",
                    error,
                    100 * allSeen / allTruth);
        }
    }
}
