package dev.dwell.agent.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.agent.config.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SamplingRulesTest {
    private static final long SECOND = 1_000_000_000;

    @Test
    void anIntervalRisesAtOnceAndFallsByHalves() {
        AdaptiveInterval interval = new AdaptiveInterval(1000, 100);
        interval.observe(1000, 8000, 10 * SECOND);
        assertThat(interval.value()).isEqualTo(8000);
        interval.observe(1000, 8000, 10 * SECOND);
        assertThat(interval.value()).isEqualTo(8000);
        interval.observe(8000, 0, 10 * SECOND);
        assertThat(interval.value()).isEqualTo(4000);
        IntStream.range(0, 9).forEach(i -> interval.observe(4000, 0, SECOND));
        assertThat(interval.value()).isEqualTo(1000);
    }

    @Test
    void anIntervalStaysWhereChanceExplainsASmallCount() {
        AdaptiveInterval interval = new AdaptiveInterval(1000, 2);
        interval.observe(1000, 30, 10 * SECOND);
        assertThat(interval.value()).isEqualTo(1000);
        interval.observe(1000, 40, 10 * SECOND);
        assertThat(interval.value()).isEqualTo(2000);
    }

    @Test
    void anIdleProcessKeepsItsIntervalUntilEnoughSamplesAreMissing() {
        AdaptiveInterval interval = new AdaptiveInterval(1000, 100);
        interval.observe(1000, 8000, 10 * SECOND);
        interval.aimAt(0.1);
        interval.observe(8000, 3, 10 * SECOND);
        IntStream.range(0, 12).forEach(i -> interval.observe(8000, 0, 10 * SECOND));
        assertThat(interval.value()).isEqualTo(8000);
        IntStream.range(0, 4).forEach(i -> interval.observe(8000, 0, 10 * SECOND));
        assertThat(interval.value()).isEqualTo(4000);
    }

    @Test
    void aDriftingClockIsFollowedBetweenMarks() {
        SampleClock clock = new SampleClock();
        clock.match(10_000, 100);
        clock.match(11_000, 1200);

        assertThat(LongStream.of(9990, 10_500, 11_010).map(clock::tickerAt)).containsExactly(90L, 650L, 1210L);
    }

    @Test
    void aClockThatRunsSlowIsFollowedPastItsLastMarkDespiteAJump() {
        long second = 1_000_000_000;
        SampleClock clock = new SampleClock();
        for (long mark = 0; mark < 4; mark++) {
            clock.match(mark * second + (mark == 0 ? -20_000_000 : 0), mark * 1_002_000_000);
        }
        SampleClock next = new SampleClock();
        next.match(10 * second, 0);
        next.measureRate(clock.measureRate(1));

        assertThat(clock.tickerAt(4 * second)).isEqualTo(4_008_000_000L);
        assertThat(next.tickerAt(9 * second)).isEqualTo(-1_002_000_000L);
    }

    @ParameterizedTest
    @CsvSource({
        "cycles,           2,  true,  false, no hardware counters",
        "cycles,           2,  false, true, ",
        "page-faults,      2,  false, false, ",
        "page-faults,      3,  false, true,  sysctl kernel.perf_event_paranoid=2",
        "context-switches, 2,  false, true,  sysctl kernel.perf_event_paranoid=1",
        "context-switches, 4,  true,  true, ",
        "page-faults,      '', true,  true,  they need Linux"
    })
    void aPerfEventIsRefusedWithWhatToChange(
            String event, String paranoid, boolean privileged, boolean counters, String expected) {
        String refusal = new PerfEvents(paranoid, privileged, counters).refusal(event);

        if (expected == null) {
            assertThat(refusal).isNull();
        } else {
            assertThat(refusal).contains(expected);
        }
    }

    @Test
    void anUnknownEventNeverReachesTheSampler() {
        List<String> refusals = new ArrayList<>();
        Settings settings = new Settings("", new Properties(), Map.of("DWELL_EVENTS", "cpu,file=x,none"));

        assertThat(Types.usable(settings, refusals::add)).containsExactly("cpu");
        assertThat(refusals).singleElement().asString().contains("file=x: there is no such event");
    }
}
