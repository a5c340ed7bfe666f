package dev.dwell.core.compare;

import dev.dwell.core.profile.Signal;
import java.util.List;

/**
 * How far identical JVM runs are assumed to differ when there are too few to measure it. The values are above what
 * identical runs of large programs show; docs/performance/gate.md has the measurements.
 *
 * @param total the standard deviation of the total's logarithm
 * @param subtree likewise, for a method with all that it calls
 * @param movable the share of the total that the JIT may move into a method or out of it
 */
public record Spread(double total, double subtree, double movable) {
    /** Standard errors beyond which a total has changed: 99.5% sure. */
    static final double ALONE = 2.576;

    /** The same for a figure that is one of many. */
    static final double AMONG_MANY = 3;

    private static final Spread ALLOCATION = new Spread(0.015, 0.15, 0.005);
    private static final Spread CPU = new Spread(0.15, 0.35, 0.02);
    private static final Spread WAITING = new Spread(0.35, 0.60, 0.02);

    public static Spread of(String type) {
        if (type.startsWith(Signal.ALLOC)) {
            return ALLOCATION;
        }
        return List.of(Signal.LOCK, Signal.WALL, Signal.IO).contains(type) ? WAITING : CPU;
    }

    /**
     * Whether two groups of runs differ in one of many figures. Their spread is measured, and never taken to be
     * under the assumed one, or under half of that with three runs a side.
     *
     * @param amounts the earlier runs first
     * @param resolution the amount that one event stands for
     * @param movable as an amount; 0 for a figure that the JIT cannot move
     */
    public static boolean differ(double[] amounts, int earlierRuns, double resolution, double movable, double assumed) {
        int fewest = Math.min(earlierRuns, amounts.length - earlierRuns);
        return Math.abs(RunAmounts.of(amounts, earlierRuns, resolution, movable)
                        .scoreAssuming(fewest >= 3 ? assumed / 2 : assumed))
                > AMONG_MANY;
    }
}
