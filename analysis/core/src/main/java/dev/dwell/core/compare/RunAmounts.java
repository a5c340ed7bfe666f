package dev.dwell.core.compare;

import java.util.Arrays;
import java.util.stream.IntStream;

/** One amount in every run, the base runs first. Statistics are of its logarithm, so they speak of relative change. */
final class RunAmounts {
    /** Keeps a score finite when runs happen to agree exactly. */
    static final double LEAST_DEVIATION = 0.002;

    private final double[] amounts;
    private final double[] logs;
    private final boolean[] isNew;
    /** That of sampling error; for a share, with that of inlining. */
    private final double leastVariance;

    private final double leastLogRatio;

    private RunAmounts(double[] amounts, double[] logs, int baseRuns, double leastVariance, double leastLogRatio) {
        this.amounts = amounts;
        this.logs = logs;
        this.leastVariance = leastVariance;
        this.leastLogRatio = leastLogRatio;
        isNew = new boolean[amounts.length];
        Arrays.fill(isNew, baseRuns, isNew.length, true);
    }

    /**
     * @param resolution the amount that one sample stands for; half of it is added, so that none has a logarithm
     * @param movable is added too, so that a change of about this amount weighs little however small the amount was
     */
    static RunAmounts of(double[] amounts, int baseRuns, double resolution, double movable) {
        return new RunAmounts(
                amounts,
                Arrays.stream(amounts)
                        .map(amount -> Math.log(amount + resolution / 2 + movable))
                        .toArray(),
                baseRuns,
                Arrays.stream(amounts)
                        .map(amount -> (amount + resolution) * resolution / Math.pow(amount + resolution + movable, 2))
                        .average()
                        .orElse(0),
                0);
    }

    /**
     * Shares, judged by the ratio of each to the rest of its run, which the machine's speed does not move.
     *
     * @param leastChange a share that changes by less than this scores 0
     */
    static RunAmounts ofShares(double[] shares, int baseRuns, double resolution, double movable, double leastChange) {
        RunAmounts part = of(shares, baseRuns, resolution, movable);
        RunAmounts rest = of(Arrays.stream(shares).map(share -> 1 - share).toArray(), baseRuns, resolution, movable);
        double mean = Arrays.stream(shares).average().orElse(0);
        return new RunAmounts(
                shares,
                IntStream.range(0, shares.length)
                        .mapToDouble(run -> part.logs[run] - rest.logs[run])
                        .toArray(),
                baseRuns,
                // Or a small method that half the JVMs inline would outscore a real change.
                part.leastVariance + rest.leastVariance + Math.pow(movable / (mean + resolution + movable), 2),
                leastChange * (1 / (mean + resolution + movable) + 1 / (1 - mean + resolution + movable)));
    }

    double before() {
        return mean(amounts, isNew, false);
    }

    double after() {
        return mean(amounts, isNew, true);
    }

    double logRatio() {
        return mean(logs, isNew, true) - mean(logs, isNew, false);
    }

    /** The standard deviation between runs of one side. */
    double deviation() {
        return Math.max(LEAST_DEVIATION, Math.sqrt(variance(isNew)));
    }

    /** The deviation for a spread that is assumed, with sampling error added; the measured one if that is larger. */
    double assuming(double spread) {
        return Math.max(deviation(), Math.sqrt(spread * spread + leastVariance));
    }

    /** The growth in standard errors, for a spread that is assumed. */
    double scoreAssuming(double spread) {
        return logRatio() / (assuming(spread) * errorPerDeviation(isNew));
    }

    double score() {
        return score(isNew);
    }

    /** Student's t for growth if the marked runs were the new ones. */
    double score(boolean[] marked) {
        double change = mean(logs, marked, true) - mean(logs, marked, false);
        if (Math.abs(change) < leastLogRatio) {
            return 0;
        }
        double variance = Math.max(variance(marked), Math.max(leastVariance, LEAST_DEVIATION * LEAST_DEVIATION));
        return change / (Math.sqrt(variance) * errorPerDeviation(marked));
    }

    private static double errorPerDeviation(boolean[] marked) {
        int count = 0;
        for (boolean one : marked) {
            count += one ? 1 : 0;
        }
        return Math.sqrt(1.0 / count + 1.0 / (marked.length - count));
    }

    private double variance(boolean[] marked) {
        double[] means = {mean(logs, marked, false), mean(logs, marked, true)};
        double squares = 0;
        for (int run = 0; run < logs.length; run++) {
            double off = logs[run] - means[marked[run] ? 1 : 0];
            squares += off * off;
        }
        return logs.length > 2 ? squares / (logs.length - 2) : 0;
    }

    private static double mean(double[] values, boolean[] marked, boolean side) {
        double sum = 0;
        int count = 0;
        for (int run = 0; run < values.length; run++) {
            if (marked[run] == side) {
                sum += values[run];
                count++;
            }
        }
        return sum / count;
    }
}
