package dev.dwell.bench.hooks;

import dev.dwell.bench.agent.Figures;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Product;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs one class's JMH benchmarks under each agent. Results are by method. */
record Forks(Class<?> benchmarks, Jdk jdk) {
    Map<String, Result<?>> bare() throws RunnerException {
        return measure(Stream.of());
    }

    Map<String, Result<?>> dwell(Path out, String... options) throws RunnerException {
        return measure(
                Stream.concat(Stream.of("-javaagent:" + Product.agentJar() + "=file=" + out), Stream.of(options)));
    }

    Map<String, Result<?>> openTelemetry(String... options) throws RunnerException {
        return measure(Stream.concat(Product.openTelemetryOptions().stream(), Stream.of(options)));
    }

    void print(String agent, Map<String, Result<?>> results, Map<String, Result<?>> baseline) {
        results.forEach((what, result) -> Figures.row(
                "%d | %s | %s | %.0f ± %.0f ns | %.0f ns",
                jdk.feature(),
                agent,
                what,
                result.getScore(),
                result.getScoreError(),
                result.getScore() - Objects.requireNonNull(baseline.get(what)).getScore()));
    }

    private Map<String, Result<?>> measure(Stream<String> agent) throws RunnerException {
        OptionsBuilder options = new OptionsBuilder();
        options.include(benchmarks.getName())
                .verbosity(VerboseMode.SILENT)
                .shouldFailOnError(true)
                .jvm(jdk.java())
                .jvmArgs("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch")
                .jvmArgsAppend(agent.toArray(String[]::new));
        Map<String, Result<?>> results = new LinkedHashMap<>();
        new Runner(options.build())
                .run()
                .forEach(run -> results.put(run.getPrimaryResult().getLabel(), run.getPrimaryResult()));
        return results;
    }
}
