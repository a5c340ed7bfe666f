package dev.dwell.core.deploy;

import dev.dwell.core.compare.Spread;
import dev.dwell.core.resources.Measures;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One figure on both sides, each the mean of its runs by their requests. A side that did not measure it is null.
 *
 * @param beyondNoise whether the sides differ by more than identical JVMs may
 */
public record Change(@Nullable Double before, @Nullable Double after, boolean beyondNoise) {
    /** Something that one side never had is beyond noise if it would have had this many. */
    private static final double LEAST_EXPECTED = 5;

    /** @param events how many samples, calls or requests the value rests on */
    record InRun(double value, long requests, double events) {}

    /**
     * @param spread how far identical JVMs are assumed to differ, as the standard deviation of the logarithm
     * @param movable the amount that the JIT may move into the figure or out of it
     */
    static Change of(List<InRun> before, List<InRun> after, double spread, double movable) {
        List<InRun> all = Stream.concat(before.stream(), after.stream()).toList();
        double resolution = all.stream().mapToDouble(InRun::value).sum()
                / all.stream().mapToDouble(InRun::events).sum();
        boolean beyondNoise = !before.isEmpty()
                && !after.isEmpty()
                && resolution > 0
                && Double.isFinite(resolution)
                && ((movable == 0 && (isOnlyIn(after, before) || isOnlyIn(before, after)))
                        || Spread.differ(
                                all.stream().mapToDouble(InRun::value).toArray(),
                                before.size(),
                                resolution,
                                movable,
                                spread));
        return new Change(mean(before), mean(after), beyondNoise);
    }

    private static boolean isOnlyIn(List<InRun> side, List<InRun> other) {
        double events = side.stream().mapToDouble(InRun::events).sum();
        return other.stream().allMatch(run -> run.value == 0)
                && 2 * side.stream().filter(run -> run.value > 0).count() > side.size()
                && events * Math.min(1, requests(other) / requests(side)) >= LEAST_EXPECTED;
    }

    private static double requests(List<InRun> runs) {
        return runs.stream().mapToDouble(InRun::requests).sum();
    }

    private static @Nullable Double mean(List<InRun> runs) {
        return runs.isEmpty()
                ? null
                : runs.stream().mapToDouble(run -> run.value * run.requests).sum() / requests(runs);
    }

    /** 0 unless both sides are known. */
    public double added() {
        return before == null || after == null ? 0 : after - before;
    }

    public boolean grew() {
        return beyondNoise && added() > 0;
    }

    /** Such as "from 43 ms to 147 ms". */
    public String inWords(DoubleFunction<String> format) {
        return "from " + format.apply(Measures.orZero(before)) + " to " + format.apply(Measures.orZero(after));
    }
}
