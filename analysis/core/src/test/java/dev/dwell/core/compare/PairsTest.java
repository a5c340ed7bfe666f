package dev.dwell.core.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Simulated pairs on a machine whose speed drifts, looked at after every pair. */
class PairsTest {
    private static final int TRIES = 2000;
    private static final Pairs PAIRS = new Pairs(20);

    private final Random random = new Random(7);

    /** The share of tries in which any look meets the test. */
    private double ever(double factor, double noise, Predicate<Pairs.Look> test) {
        int met = 0;
        for (int attempt = 0; attempt < TRIES; attempt++) {
            double[] before = random.doubles(PAIRS.most(), 1, 3).toArray();
            double[] after = Arrays.stream(before)
                    .map(speed -> speed * factor * Math.exp(noise * random.nextGaussian()))
                    .toArray();
            met += IntStream.rangeClosed(1, PAIRS.most())
                            .anyMatch(pairs ->
                                    test.test(PAIRS.look(Arrays.copyOf(before, pairs), Arrays.copyOf(after, pairs))))
                    ? 1
                    : 0;
        }
        return (double) met / TRIES;
    }

    @Test
    void stoppingEarlyDoesNotRaiseTheErrors() {
        assertThat(ever(1, 0.2, look -> Proof.outcome(look, 0.05) == Proof.Outcome.DEARER))
                .isLessThanOrEqualTo(0.01);
        assertThat(ever(1, 0.2, look -> Proof.outcome(look, 0.05) == Proof.Outcome.CHEAPER))
                .isLessThanOrEqualTo(0.01);
        assertThat(ever(1.05, 0.05, look -> look.change().high() < 0.05)).isBetween(0.035, 0.065);
    }

    @Test
    void pairingCancelsADriftFarLargerThanTheChange() {
        assertThat(ever(1, 0.05, look -> look.change().high() < 0.05)).isGreaterThan(0.95);
        assertThat(ever(0.9, 0.05, look -> look.sign() < 0)).isGreaterThan(0.99);
    }

    @Test
    void aClaimNeverContradictsTheInterval() {
        assertThat(ever(1.03, 0.05, look -> look.sign() > 0 && look.change().low() <= 0))
                .isZero();
    }
}
