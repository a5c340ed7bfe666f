package dev.dwell.core.compare;

import dev.dwell.core.profile.Signal;
import java.util.List;

/**
 * How far identical JVM runs are assumed to differ when there are too few to measure it, as the standard deviation of
 * the logarithm. The values are above what identical runs show; docs/performance/gate.md has the measurements.
 */
public record Spread(double total, double frame) {
    private static final Spread ALLOCATION = new Spread(0.015, 0.10);
    private static final Spread CPU = new Spread(0.15, 0.35);
    private static final Spread WAITING = new Spread(0.35, 0.60);

    public static Spread of(Signal signal) {
        if (signal.type().startsWith(Signal.ALLOC)) {
            return ALLOCATION;
        }
        return List.of(Signal.LOCK, Signal.WALL).contains(signal.type()) ? WAITING : CPU;
    }

    /**
     * Whether two groups of runs differ by more than three standard errors. Their spread is measured, and never taken to be
     * under the assumed one, or under half of that with three runs a side.
     *
     * @param amounts the earlier runs first
     * @param resolution the amount that one event stands for
     */
    public static boolean differ(double[] amounts, int earlierRuns, double resolution, double assumed) {
        RunAmounts runs = new RunAmounts(amounts, earlierRuns, resolution);
        int laterRuns = amounts.length - earlierRuns;
        double deviation = runs.assuming(Math.min(earlierRuns, laterRuns) >= 3 ? assumed / 2 : assumed);
        return Math.abs(runs.logRatio()) > 3 * deviation * Math.sqrt(1.0 / earlierRuns + 1.0 / laterRuns);
    }

    /**
     * Whether two single runs differ by more than three standard errors, sampling error included. An amount with no
     * samples is judged as if it had one of the other's size.
     */
    static boolean differ(double before, long beforeSamples, double after, long afterSamples, double spread) {
        if (before == 0 || after == 0) {
            return Math.log(Math.max(1.0, (double) (beforeSamples + afterSamples)))
                    > 3 * Math.sqrt(2 * spread * spread + 1);
        }
        double variance = 2 * spread * spread + 1.0 / Math.max(1, beforeSamples) + 1.0 / Math.max(1, afterSamples);
        return Math.abs(Math.log(after / before)) > 3 * Math.sqrt(variance);
    }
}
