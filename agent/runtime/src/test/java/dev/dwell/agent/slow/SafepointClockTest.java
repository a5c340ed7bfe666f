package dev.dwell.agent.slow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.slow.SafepointClock.Reading;
import org.junit.jupiter.api.Test;

class SafepointClockTest {
    private static final long MILLI = 1_000_000;
    private static final long EXPECTED_MILLIS = 2;
    private static final Reading BEFORE = new Reading(100, 5000, 300, 4000);

    @Test
    void aLonePauseCountsWholeWithoutTheWaitForACpu() {
        assertPause(17, BEFORE, new Reading(101, 5060, 301, 4000), 200, 60);
    }

    @Test
    void aCollectionInTheCallDoesNotCount() {
        assertPause(17, BEFORE, new Reading(102, 5901, 300, 4900), 905, 1);
    }

    @Test
    void behindAHeapDumpThePauseIsTheExpectedOne() {
        assertPause(17, BEFORE, new Reading(102, 9000, 300, 4000), 4005, EXPECTED_MILLIS);
    }

    @Test
    void onJdk11TheHeapDumpMayBeInTheSameSafepoint() {
        assertPause(11, BEFORE, new Reading(101, 9000, 300, 4000), 4005, EXPECTED_MILLIS);
    }

    @Test
    void aPauseThatCouldBeTheCallsOwnCountsWholeBesideAnother() {
        assertPause(17, BEFORE, new Reading(102, 5030, 300, 4000), 35, 30);
    }

    @Test
    void threadsThatAreSlowToStopCountEvenThen() {
        assertPause(17, BEFORE, new Reading(102, 9000, 800, 4000), 4005, 500 + EXPECTED_MILLIS);
    }

    @Test
    void withoutCountersTheWholeCallCountsButForCollections() {
        assertPause(11, new Reading(-1, -1, -1, 4000), new Reading(-1, -1, -1, 4900), 1200, 300);
    }

    private static void assertPause(int jdk, Reading before, Reading after, long callMillis, long pauseMillis) {
        assertThat(new SafepointClock(new Internals(null), jdk)
                        .pauseBetween(before, after, callMillis * MILLI, EXPECTED_MILLIS * MILLI))
                .isCloseTo(pauseMillis * MILLI, within(MILLI / 2));
    }
}
