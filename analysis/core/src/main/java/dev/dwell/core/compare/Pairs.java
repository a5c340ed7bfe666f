package dev.dwell.core.compare;

import dev.dwell.core.Units;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Judges pairs of runs after each one, so that a clear answer need not wait for the last. Looking again and again would
 * multiply the errors, so the n-th of at most N looks gets the level {@code c (n/N)^2}, with the constant that keeps the chance of
 * an error at any look as low as that of one fixed test. That constant is found by simulation.
 */
public final class Pairs {
    public static final int FEWEST = 3;
    public static final int MOST = 200;

    private static final int SIMULATIONS = 40_000;

    /** The chance of a change that is not there being called beyond noise, in either direction. */
    private static final double CLAIM_ERROR = Permutations.ALPHA;

    private final int most;
    private final double passLevel;
    private final double claimLevel;

    /** Fractions of the base, with a 90% interval. */
    public record Change(double estimate, double low, double high) {
        public String inWords() {
            return Units.change(estimate)
                    + (high > 100
                            ? " (too few runs for an interval)"
                            : " (" + Units.change(low) + " to " + Units.change(high) + ")");
        }
    }

    /**
     * @param sign -1 or 1 where a change is beyond noise, else 0
     * @param deviation of a pair's logarithmic ratio
     * @param detectable the smallest growth that would be beyond noise nine times in ten
     */
    public record Look(Change change, int sign, double deviation, double detectable) {}

    /** @param most the number of pairs after which there is no further look */
    public Pairs(int most) {
        this.most = most;
        double[] lowest = new double[SIMULATIONS];
        SplittableRandom random = new SplittableRandom(1);
        for (int trial = 0; trial < SIMULATIONS; trial++) {
            double sum = 0;
            double squares = 0;
            lowest[trial] = 1;
            for (int pairs = 1; pairs <= most; pairs++) {
                double value = random.nextGaussian();
                sum += value;
                squares += value * value;
                if (pairs >= FEWEST) {
                    double t = sum / Math.sqrt(pairs * (squares - sum * sum / pairs) / (pairs - 1));
                    lowest[trial] = t < 1
                            ? lowest[trial]
                            : Math.min(lowest[trial], StudentsT.tail(t, pairs - 1) / spent(pairs));
                }
            }
        }
        Arrays.sort(lowest);
        passLevel = lowest[(int) (Gate.PASS_ERROR * SIMULATIONS)];
        claimLevel = lowest[(int) (CLAIM_ERROR * SIMULATIONS)];
    }

    public int most() {
        return most;
    }

    private double spent(int pairs) {
        return Math.pow((double) pairs / most, 2);
    }

    /** Amounts are above 0. With fewer than {@link #FEWEST} pairs, the interval has no ends. */
    public Look look(double[] before, double[] after) {
        return look(before, after, passLevel * spent(before.length));
    }

    /** For a measure that is only reported. It does not decide when to stop, so its interval is that of one fixed test. */
    Look beside(double[] before, double[] after) {
        return look(before, after, Gate.PASS_ERROR);
    }

    private Look look(double[] before, double[] after, double level) {
        int pairs = before.length;
        double[] ratios = IntStream.range(0, pairs)
                .mapToDouble(pair -> Math.log(after[pair] / before[pair]))
                .toArray();
        double mean = Arrays.stream(ratios).average().orElseThrow();
        if (pairs < FEWEST) {
            return new Look(
                    new Change(Math.expm1(mean), -1, Double.POSITIVE_INFINITY),
                    0,
                    Double.NaN,
                    Double.POSITIVE_INFINITY);
        }
        double deviation = Math.max(
                RunAmounts.LEAST_DEVIATION,
                Math.sqrt(Arrays.stream(ratios)
                                .map(ratio -> Math.pow(ratio - mean, 2))
                                .sum()
                        / (pairs - 1)));
        double error = deviation / Math.sqrt(pairs);
        double margin = StudentsT.exceededWith(level, pairs - 1) * error;
        double critical = StudentsT.exceededWith(claimLevel * spent(pairs), pairs - 1);
        return new Look(
                new Change(Math.expm1(mean), Math.expm1(mean - margin), Math.expm1(mean + margin)),
                Math.abs(mean) > critical * error ? (int) Math.signum(mean) : 0,
                deviation,
                Math.expm1((critical + Gate.POWER_Z) * error));
    }
}
