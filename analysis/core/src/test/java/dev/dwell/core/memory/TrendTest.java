package dev.dwell.core.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrendTest {
    /** One point every ten seconds. */
    private static List<Trend.Point> points(int count, IntToDoubleFunction value) {
        return IntStream.range(0, count)
                .mapToObj(at -> new Trend.Point(at * 10_000_000_000L, value.applyAsDouble(at)))
                .toList();
    }

    @Test
    void aSteadyRiseUnderNoiseHasItsRate() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            Trend trend = Trend.find(points(60, at -> 500 + 20 * at + 50 * random.nextDouble()), 100);

            assertThat(trend.perSecond()).isCloseTo(2, within(0.1));
        }
    }

    @Test
    void noiseAloneIsNoRise() {
        Random random = new Random(2);
        for (int round = 0; round < 1000; round++) {
            assertThat(Trend.find(points(3 + random.nextInt(60), at -> 500 + 50 * random.nextDouble()), 50))
                    .isNull();
        }
    }

    @Test
    void aWarmUpThatHasEndedIsNoRise() {
        assertThat(Trend.find(points(30, at -> 100 * Math.min(at, 18)), 10)).isNull();
    }

    @Test
    void theLastToothOfASawIsNoRise() {
        assertThat(Trend.find(points(40, at -> 100 * (at % 10)), 10)).isNull();
    }

    @Test
    void oneStepUpIsNoRise() {
        assertThat(Trend.find(points(30, at -> at < 15 ? 100 : 900), 10)).isNull();
    }

    @Test
    void aRiseThatBeginsLateIsFound() {
        Trend trend = Trend.find(points(100, at -> 100 + 30 * Math.max(0, at - 90)), 100);

        assertThat(trend.growth()).isEqualTo(270);
        assertThat(trend.perSecond()).isBetween(2.4, 3.0);
    }

    @Test
    void theSlopeIsThatOfTheLine() {
        assertThat(Trend.slope(points(7, at -> 900 - 30 * at))).isCloseTo(-3, within(1e-9));
        assertThat(Trend.slope(points(1, at -> 5))).isNull();
    }
}
