package dev.dwell.cli.tune;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.cli.prove.CommandFailed;
import dev.dwell.cli.prove.Program;
import dev.dwell.cli.prove.ShellProcess;
import dev.dwell.cli.prove.TrialRunner;
import dev.dwell.core.compare.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Variants of a program's JVM options. Each is known by its options, with spaces between them.
 *
 * @param test must pass under the options too; null for none
 */
record FlagVariants(String run, @Nullable String test, TrialRunner runner) implements Variants {
    private static final List<String> COLLECTORS = List.of("Parallel", "Serial", "G1", "Z");
    private static final long LEAST_HEAP_MB = 64;

    /** @param replaces matches the options that cannot stand beside these */
    private record Step(String replaces, String options) {}

    @Override
    public String original() {
        return "";
    }

    @Override
    public @Nullable Proposal propose(String parent, Trial profiled, List<Attempt> tried) {
        for (Step step : steps(profiled)) {
            String variant = Stream.concat(
                            options(parent).stream().filter(option -> !option.matches(step.replaces)),
                            options(step.options).stream())
                    .collect(Collectors.joining(" "));
            if (tried.stream().noneMatch(attempt -> attempt.summary().equals(step.options))) {
                return new Proposal(variant, step.options, null);
            }
        }
        return null;
    }

    /** Those that most often help come first. */
    private static List<Step> steps(Trial profiled) {
        String version = profiled.recording().facts().getOrDefault("jvm", "").replaceAll("\\D.*", "");
        long usedMb = Math.max(LEAST_HEAP_MB, Long.highestOneBit((long) profiled.peak("memory.rss.bytes") >> 20));
        long mostMb = (long) profiled.peak("memory.limit.bytes") >> 21;
        List<Step> steps = new ArrayList<>();
        COLLECTORS.stream().limit(2).forEach(name -> steps.add(collector(name)));
        LongStream.of(2 * usedMb, 8 * usedMb)
                .filter(size -> mostMb == 0 || size <= mostMb)
                .forEach(size -> steps.add(new Step("-Xm[sx].*", "-Xms" + size + "m -Xmx" + size + "m")));
        if (!version.isEmpty() && Integer.parseInt(version) >= 25) {
            steps.add(new Step("", "-XX:+UseCompactObjectHeaders"));
        }
        steps.add(new Step("", "-XX:+UseTransparentHugePages"));
        steps.add(new Step("", "-XX:NewRatio=1"));
        steps.add(new Step("", "-XX:TieredStopAtLevel=1"));
        COLLECTORS.stream().skip(2).forEach(name -> steps.add(collector(name)));
        return steps;
    }

    private static Step collector(String name) {
        return new Step("-XX:\\+Use\\w+GC", "-XX:+Use" + name + "GC");
    }

    private static List<String> options(String variant) {
        return variant.isEmpty() ? List.of() : List.of(variant.split(" "));
    }

    @Override
    public Program prepare(String variant) throws IOException, InterruptedException, CommandFailed {
        List<String> options = new ArrayList<>(options(variant));
        if (variant.contains("GC")) {
            // The JVM refuses two collectors, and the command may name one.
            options.addAll(
                    0, COLLECTORS.stream().map(name -> "-XX:-Use" + name + "GC").toList());
        }
        if (test != null) {
            ProcessBuilder builder = new ProcessBuilder();
            builder.environment().put("_JAVA_OPTIONS", String.join(" ", options));
            ShellProcess.run("test", test, builder, runner.timeoutNanos(), runner.interrupted());
        }
        return new Program("run", run, Path.of("").toAbsolutePath(), options);
    }

    @Override
    public byte[] export(String variant) {
        return (variant + "\n").getBytes(UTF_8);
    }
}
