package dev.dwell.agent.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.agent.config.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimedCpuRulesTest {
    private static final long MS = 1_000_000;
    private static final long INTERVAL = 10 * MS;
    private static final long BATCH = 10_000 * MS;

    private final CpuWeights weights = new CpuWeights();
    private final TimerMisses misses = new TimerMisses();

    @Test
    void aThreadsSamplesShareItsTimeSinceSamplingBegan() {
        weights.restart(Map.of(1L, 500 * MS, 2L, 0L));

        assertThat(weights.settle(Map.of(1L, 548 * MS, 2L, 9 * MS, 3L, 26 * MS), Map.of(1L, 4, 3L, 2), INTERVAL))
                .isEqualTo(Map.of(1L, 12 * MS, 3L, 13 * MS));
        assertThat(weights.settle(Map.of(1L, 551 * MS, 2L, 14 * MS), Map.of(1L, 1, 2L, 1, 3L, 1), INTERVAL))
                .isEqualTo(Map.of(1L, 3 * MS, 2L, 14 * MS));
    }

    @Test
    void aFewSamplesAreNotBlamedForALongTimeWithoutAny() {
        weights.restart(Map.of(1L, 0L));

        assertThat(weights.settle(Map.of(1L, 900 * MS, 2L, 900 * MS), Map.of(1L, 1, 2L, 1), INTERVAL))
                .isEqualTo(Map.of(1L, 40 * MS, 2L, 30 * MS));
    }

    /** Bursts at random moments meet a tick at a steady rate of their CPU time. */
    @ParameterizedTest
    @CsvSource({"1, 10", "4, 10", "4, 20", "10, 10", "10, 20"})
    void shortBurstsAtRandomMomentsAreNoMiss(long tickMillis, long intervalMillis) {
        Random random = new Random(1);
        long interval = intervalMillis * MS;
        long[] lastTick = new long[10];
        for (long batch = 0; batch < 300; batch++) {
            long clock = batch * 200 * MS;
            Map<Long, Long> clocks = new HashMap<>();
            Map<Long, Integer> counts = new HashMap<>();
            for (int thread = 0; thread < lastTick.length; thread++) {
                clocks.put((long) thread, clock);
                while (lastTick[thread] < clock) {
                    long tick = lastTick[thread] - Math.round(tickMillis * MS * Math.log(1 - random.nextDouble()));
                    counts.merge((long) thread, tick / interval > lastTick[thread] / interval ? 1 : 0, Integer::sum);
                    lastTick[thread] = tick;
                }
            }
            assertThat(misses.add(clocks, counts, interval, BATCH))
                    .as("batch %d", batch)
                    .isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource({"400, 1000, true", "150, 1000, true", "90, 1000, false", "400, 40000, false"})
    void aThreadWithoutSamplesMattersByItsShare(long unseenMillis, long seenMillis, boolean matters) {
        boolean found = false;
        for (long batch = 0; batch < 5; batch++) {
            Map<Long, Long> clocks = Map.of(1L, batch * unseenMillis * MS, 2L, batch * seenMillis * MS);
            found |= misses.add(clocks, Map.of(2L, (int) seenMillis / 10), INTERVAL, BATCH);
        }

        assertThat(found).isEqualTo(matters);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            server=http://localhost:1                   | true  | 10 | 20
            server=http://localhost:1,cpu.interval=10ms | true  | 10 | 10
            server=http://localhost:1,cpu.interval=2ms  | false | 2  | 2
            server=http://localhost:1,cpu.engine=async  | false | 10 | 10
            file=out                                    | false | 10 | 10
            file=out,cpu.engine=timer                   | true  | 10 | 20
            """)
    @EnabledOnOs(OS.LINUX)
    void anAgentWithAServerUsesTheTimerAndWidensAnIntervalThatNobodyChose(
            String arguments, boolean timer, long firstMillis, long steadyMillis) {
        CpuRate rate = new CpuRate(new Settings(arguments, new Properties(), Map.of()));

        assertThat(rate.prefersTimer).isEqualTo(timer);
        assertThat(rate.intervalNanos(false)).isEqualTo(firstMillis * MS);
        assertThat(rate.intervalNanos(true)).isEqualTo(steadyMillis * MS);
    }
}
