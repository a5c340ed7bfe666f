package dev.dwell.bench.slow;

import dev.dwell.api.Dwell;
import dev.dwell.bench.agent.Figures;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Scratch;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** What a fast request costs its thread, with the packaged agent running at its default settings. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 6, time = 1)
@Fork(1)
public class RequestCostBench {
    public static void main(String[] arguments) throws IOException, RunnerException {
        System.out.println("| JDK | Threads | What | Time |\n|---|---|---|---|");
        for (Jdk jdk : Jdk.all()) {
            for (int threads = 1; threads <= 2; threads++) {
                measure(jdk, threads);
            }
        }
    }

    private static void measure(Jdk jdk, int threads) throws IOException, RunnerException {
        try (Scratch folder = new Scratch()) {
            OptionsBuilder options = new OptionsBuilder();
            options.include(RequestCostBench.class.getName() + (threads == 1 ? "" : ".request"))
                    .threads(threads)
                    .verbosity(VerboseMode.SILENT)
                    .shouldFailOnError(true)
                    .jvm(jdk.java())
                    .jvmArgs(
                            "-Xms2g",
                            "-Xmx2g",
                            "-XX:+AlwaysPreTouch",
                            "-javaagent:" + Product.agentJar() + "=file=" + folder.resolve("out"));
            new Runner(options.build())
                    .run()
                    .forEach(run -> Figures.row(
                            "%d | %d | %s | %.0f ± %.0f ns",
                            jdk.feature(),
                            threads,
                            run.getPrimaryResult().getLabel(),
                            run.getPrimaryResult().getScore(),
                            run.getPrimaryResult().getScoreError()));
        }
    }

    @Benchmark
    public void request() {
        Dwell.request("GET /orders/{id}").close();
    }

    /** The floor for anything that times a request. */
    @Benchmark
    public long twoClockReads() {
        long start = System.nanoTime();
        return System.nanoTime() - start;
    }
}
