package dev.dwell.core.resources;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a process and its machine used over one period, by the names in batch.proto.
 *
 * @param amounts what accrued during the period
 * @param levels levels and limits at its end; those of executors are its means
 * @param unavailable why a measure could not be read
 */
public record Usage(
        long endNanos,
        long durationNanos,
        Map<String, Double> amounts,
        Map<String, Double> levels,
        Map<String, String> unavailable,
        List<LoopBlock> loopBlocks) {
    private static final String EXECUTOR = "executor.";

    public Usage(
            long endNanos,
            long durationNanos,
            Map<String, Double> amounts,
            Map<String, Double> levels,
            Map<String, String> unavailable) {
        this(endNanos, durationNanos, amounts, levels, unavailable, List.of());
    }

    /** Two neighbouring periods as one. */
    public Usage plus(Usage other) {
        Usage later = endNanos > other.endNanos ? this : other;
        long nanos = durationNanos + other.durationNanos;
        Map<String, Double> sums = new HashMap<>(amounts);
        other.amounts.forEach((measure, amount) -> sums.merge(measure, amount, Double::sum));
        Map<String, Double> means = new HashMap<>(later.levels);
        Usage earlier = endNanos > other.endNanos ? other : this;
        earlier.levels.forEach((measure, level) -> {
            if (isMean(measure)) {
                means.merge(
                        measure,
                        level,
                        (last, first) -> (last * later.durationNanos + first * earlier.durationNanos) / nanos);
            }
        });
        return new Usage(
                later.endNanos,
                nanos,
                sums,
                means,
                later.unavailable,
                Stream.concat(loopBlocks.stream(), other.loopBlocks.stream()).toList());
    }

    /** Only what cannot be read from outside the JVM: its executors, its event loops, its safepoints, its code cache and the causes of its collections. */
    public Usage insideOnly() {
        Map<String, Double> inside = new HashMap<>(amounts);
        inside.keySet()
                .removeIf(name -> !name.startsWith(EXECUTOR) && !name.matches("gc\\.[a-z.]+:.*|(safepoint|code)\\..*"));
        Map<String, Double> insideLevels = new HashMap<>(levels);
        insideLevels.keySet().removeIf(name -> !name.startsWith(EXECUTOR) && !name.startsWith("code."));
        return new Usage(endNanos, durationNanos, inside, insideLevels, Map.of(), loopBlocks);
    }

    /** Whether a level is the mean of its period, and not the value at its end. */
    public static boolean isMean(String level) {
        return level.startsWith(EXECUTOR);
    }
}
