package dev.dwell.core.compare;

import java.util.Arrays;

/** One amount in every run, the base runs first. Statistics are of its logarithm, so they speak of relative change. */
final class RunAmounts {
    /** Keeps a score finite when runs happen to agree exactly. */
    private static final double LEAST_DEVIATION = 0.002;

    private final double[] amounts;
    private final double[] logs;
    private final boolean[] isNew;
    private final double samplingVariance;

    /**
     * @param resolution the amount that one sample stands for; half of it is added, so that none has a logarithm
     */
    RunAmounts(double[] amounts, int baseRuns, double resolution) {
        this.amounts = amounts;
        logs = Arrays.stream(amounts)
                .map(amount -> Math.log(amount + resolution / 2))
                .toArray();
        isNew = new boolean[amounts.length];
        Arrays.fill(isNew, baseRuns, isNew.length, true);
        samplingVariance = Arrays.stream(amounts)
                .map(amount -> 1 / (amount / resolution + 1))
                .average()
                .orElse(0);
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
        return Math.max(deviation(), Math.sqrt(spread * spread + samplingVariance));
    }

    double score() {
        return score(isNew);
    }

    /** Student's t for growth if the marked runs were the new ones. A variance is never taken to be below sampling error. */
    double score(boolean[] marked) {
        int count = 0;
        for (boolean one : marked) {
            count += one ? 1 : 0;
        }
        double variance = Math.max(variance(marked), Math.max(samplingVariance, LEAST_DEVIATION * LEAST_DEVIATION));
        return (mean(logs, marked, true) - mean(logs, marked, false))
                / Math.sqrt(variance * (1.0 / count + 1.0 / (marked.length - count)));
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
