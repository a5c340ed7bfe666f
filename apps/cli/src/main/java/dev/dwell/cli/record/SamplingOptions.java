package dev.dwell.cli.record;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code record} and {@code run} can ask of the agent. */
final class SamplingOptions {
    @Option(
            names = {"-e", "--events"},
            paramLabel = "EVENT,...",
            description = "Of cpu, alloc, lock, wall, exception, heap, native, and perf events such as cache-misses or"
                    + " page-faults, which take turns with cpu. Default: cpu,alloc,lock.")
    private String events = "cpu,alloc,lock";

    @Option(
            names = {"-i", "--interval"},
            paramLabel = "TIME",
            description = "CPU time between samples, from 1ms to 1s. Default: 10ms.")
    private @Nullable String interval;

    @Option(
            names = "--engine",
            paramLabel = "NAME",
            description = "async, timer, jfr-cpu-time, jfr or auto. Default: async.")
    private @Nullable String engine;

    @Option(
            names = "--perf-allowed",
            description = "Use perf events under a seccomp filter. If the filter forbids them, it may kill the JVM.")
    private boolean perfAllowed;

    /** Whether anything was asked for that an agent that is already running decides for itself. */
    boolean choosesSampler() {
        return interval != null || engine != null;
    }

    /** Agent settings by their names without the prefix. */
    Map<String, String> settings() {
        if (!events.matches("[\\w-]+(,[\\w-]+)*")) {
            throw new BadInputException("--events takes names with commas between them, such as cpu,alloc,lock");
        }
        if (engine != null
                && !List.of("async", "timer", "jfr-cpu-time", "jfr", "auto").contains(engine)) {
            throw new BadInputException("--engine is async, timer, jfr-cpu-time, jfr or auto");
        }
        long nanos = Units.parseDuration(interval == null ? "10ms" : interval);
        if (nanos < 1_000_000 || nanos > 1_000_000_000) {
            throw new BadInputException("--interval is from 1ms to 1s");
        }
        Map<String, String> settings = new HashMap<>(Map.of(
                "events",
                events,
                "cpu.engine",
                engine == null ? "async" : engine,
                "cpu.interval",
                nanos / 1000 + "us"));
        if (perfAllowed) {
            settings.put("perf.allowed", "true");
        }
        return settings;
    }
}
