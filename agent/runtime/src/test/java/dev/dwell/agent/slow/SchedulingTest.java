package dev.dwell.agent.slow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SchedulingTest {
    @Property(seed = "1", tries = 200)
    void theWheelReleasesEachItemOnceAtTheFirstTurnAfterItsTick(
            @ForAll @Size(max = 40) Set<@IntRange(min = 1, max = 3000) Integer> dues,
            @ForAll @IntRange(min = 1, max = 500) int step) {
        TimeWheel<Integer> wheel = new TimeWheel<>(10, 8, 0);
        dues.forEach(due -> wheel.schedule(due, due));
        for (int now = step; now < 4000; now += step) {
            int before = (now - step) / 10 * 10;
            int tick = now / 10 * 10;
            assertThat(wheel.advance(now))
                    .containsExactlyInAnyOrderElementsOf(dues.stream()
                            .filter(due -> due > before && due <= tick)
                            .toList());
        }
    }

    @Test
    void quickTicksLastAMinuteAndThenFiveSecondsForEachLongRequest() {
        WheelPace pace = new WheelPace();
        assertThat(quickSeconds(pace)).isEqualTo(60);
        pace.ticked();
        pace.sawLongRequest();
        assertThat(quickSeconds(pace)).isEqualTo(5);
        IntStream.range(0, 1000).forEach(i -> pace.sawLongRequest());
        assertThat(quickSeconds(pace)).isEqualTo(60);
    }

    private static long quickSeconds(WheelPace pace) {
        long nanos = 0;
        for (; pace.hasTicksLeft(); pace.ticked()) {
            nanos += WheelPace.QUICK_TICK_NANOS;
        }
        return nanos / 1_000_000_000;
    }

    @Test
    void greedyCapturesStayUnderOnePercentOfAMinute() {
        AtomicLong now = new AtomicLong();
        PauseBudget budget = new PauseBudget(now::get);
        long paused = 0;
        while (now.addAndGet(1_000_000) < 60_000_000_000L) {
            if (budget.allows(true)) {
                budget.charge(7_000_000);
                paused += 7_000_000;
            }
        }
        assertThat(paused).isBetween(400_000_000L, 600_000_000L);
    }

    @Test
    void aPauseUnderWayKeepsOthersFromBeginning() {
        PauseBudget budget = new PauseBudget(() -> 0);

        assertThat(List.of(budget.reserve(25_000_000, true), budget.reserve(25_000_000, true), budget.reserve(1, true)))
                .containsExactly(true, true, false);
        budget.charge(-24_000_000);
        assertThat(budget.allows(true)).isTrue();
    }

    @Test
    void youngRequestsLeaveAReserveForThoseLikelyToBeSlow() {
        PauseBudget budget = new PauseBudget(() -> 0);
        budget.charge(PauseBudget.BURST_NANOS * 3 / 4);

        assertThat(List.of(budget.allows(false), budget.allows(true))).containsExactly(false, true);
    }

    @Test
    void aFullShareTakesFromTheLargestEndpointUntilTheyAreEven() {
        FairShare<String> share = new FairShare<>(6);
        for (String endpoint : List.of("a", "b", "c")) {
            IntStream.range(0, 100).forEach(i -> share.offer(endpoint, endpoint + i, false));
        }

        assertThat(share.items()).containsExactly("a0", "a1", "b0", "b1", "c0", "c1");
        assertThat(share.offer("a", "precious", true)).isEqualTo("a1");
    }
}
