package dev.dwell.core.counters;

import dev.dwell.core.resources.Measures;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code perf stat}. Null is what was not counted.
 *
 * @param utilization the CPUs used over the limit, where that is known
 * @param countedShare the least share of the time for which any counter was on
 * @param counters by plain event name; the clocks are in milliseconds
 */
public record CounterRun(
        String title,
        @Nullable Double elapsedSeconds,
        @Nullable Double cpusUtilized,
        @Nullable Double utilization,
        @Nullable Double ipc,
        @Nullable Double branchMissRate,
        @Nullable Double cacheMissRate,
        @Nullable Double contextSwitchesPerSecond,
        @Nullable Double countedShare,
        boolean systemWide,
        Map<String, @Nullable Double> counters) {

    /** @param statedCpus what perf itself gave as CPUs utilized, for output that lacks the elapsed time */
    public static CounterRun of(
            String title,
            Map<String, @Nullable Double> counters,
            @Nullable Double elapsedSeconds,
            @Nullable Double statedCpus,
            @Nullable Double countedShare,
            boolean systemWide) {
        Double cpuSeconds = Measures.ratio(
                counters.get("task-clock") != null ? counters.get("task-clock") : counters.get("cpu-clock"), 1000.0);
        Double elapsed = elapsedSeconds != null ? elapsedSeconds : Measures.ratio(cpuSeconds, statedCpus);
        return new CounterRun(
                title,
                elapsed,
                Measures.ratio(cpuSeconds, elapsed),
                null,
                Measures.ratio(counters.get("instructions"), counters.get("cycles")),
                Measures.ratio(counters.get("branch-misses"), counters.get("branches")),
                Measures.ratio(counters.get("cache-misses"), counters.get("cache-references")),
                Measures.ratio(counters.get("context-switches"), elapsed),
                countedShare,
                systemWide,
                counters);
    }

    public CounterRun limitedTo(@Nullable Double cpus) {
        Double share = systemWide ? null : Measures.ratio(cpusUtilized, cpus);
        return new CounterRun(
                title,
                elapsedSeconds,
                cpusUtilized,
                share,
                ipc,
                branchMissRate,
                cacheMissRate,
                contextSwitchesPerSecond,
                countedShare,
                systemWide,
                counters);
    }
}
