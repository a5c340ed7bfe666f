package dev.dwell.agent.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;

class LeakSuspicionTest {
    private static final long MB = 1 << 20;

    /** How often a heap of 1,000 MB would be sampled over so many collections. Sizes are in megabytes. */
    private static int windows(int collections, IntToLongFunction collected, IntToLongFunction live) {
        LeakSuspicion suspicion = new LeakSuspicion(1000 * MB);
        int windows = 0;
        for (int at = 0; at < collections; at++) {
            if (suspicion.hasGrown(collected.applyAsLong(at) * MB, live.applyAsLong(at) * MB)) {
                suspicion.accept(collected.applyAsLong(at) * MB, live.applyAsLong(at) * MB);
                windows++;
            }
        }
        return windows;
    }

    @Test
    void aHealthyHeapIsLeftAloneAfterItsFirstTooth() {
        int first = windows(100, at -> 100 + 4 * (at % 100), at -> 100);

        assertThat(windows(100_000, at -> 100 + 4 * (at % 100), at -> 100)).isEqualTo(first);
    }

    @Test
    void aLeakUnderTheTeethIsSampledAgain() {
        int first = windows(100, at -> 300 + 2 * (at % 100), at -> 50);

        assertThat(windows(10_000, at -> 300 + 2 * (at % 100), at -> 50 + at / 50))
                .isGreaterThan(first);
    }

    @Test
    void samplingEndsInTimeWithoutAnyOldCollection() {
        LeakSuspicion suspicion = new LeakSuspicion(1000 * MB);
        suspicion.accept(400 * MB, 0);

        assertThat(suspicion.isEnough(20_000_000_000L, 0, 100 * MB, MB)).isFalse();
        assertThat(suspicion.isEnough(20_000_000_000L, 0, 300 * MB, MB)).isTrue();
        assertThat(suspicion.isEnough(301_000_000_000L, 0, 0, MB)).isTrue();
    }
}
