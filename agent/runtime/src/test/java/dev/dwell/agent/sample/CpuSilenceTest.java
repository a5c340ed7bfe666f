package dev.dwell.agent.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.jfr.rewrite.JfrRewriter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CpuSilenceTest {
    private static final long MILLI = 1_000_000;
    private static final long INTERVAL = 10 * MILLI;
    private static final long BATCH = 10_000 * MILLI;

    private final CpuSilence silence = new CpuSilence();

    @Test
    void unsampledCpuAddsUpOverBatchesUntilAnotherEngineTakesOver() throws IOException {
        silence.add(CpuEngine.ASYNC, withoutSamples(Types.CPU, BATCH), 300 * MILLI, BATCH, 0);
        assertThat(silence.isTooLong(INTERVAL)).isFalse();
        silence.add(CpuEngine.ASYNC, withoutSamples(Types.CPU, BATCH), 300 * MILLI, BATCH, 0);
        assertThat(silence.isTooLong(INTERVAL)).isTrue();
        silence.restart();
        assertThat(silence.isTooLong(INTERVAL)).isFalse();
    }

    @Test
    void aLongCollectionBetweenTwoRunsIsNoSignOfADeadSampler() throws IOException {
        silence.add(CpuEngine.ASYNC, withoutSamples(Types.CPU, 100 * MILLI), BATCH, BATCH, 0);
        assertThat(silence.isTooLong(INTERVAL)).isFalse();
    }

    @Test
    void threadsThatEachNewRunSetsBackAreNoSignOfOneEither() throws IOException {
        List<Recorded> run = withoutSamples(Types.CPU, BATCH);
        for (int batch = 1; batch <= 5; batch++) {
            run.get(0).runStart = batch * BATCH;
            silence.add(CpuEngine.ASYNC, run, 900 * MILLI, BATCH, 100 * INTERVAL);
        }
        assertThat(silence.isTooLong(INTERVAL)).isFalse();
        silence.add(CpuEngine.ASYNC, run, 900 * MILLI, BATCH, 100 * INTERVAL);
        assertThat(silence.isTooLong(INTERVAL)).isTrue();
    }

    @Test
    void aBatchInWhichCpuHadNoTurnSaysNothing() throws IOException {
        silence.add(CpuEngine.ASYNC, withoutSamples(Types.WALL, BATCH), BATCH, BATCH, 0);
        assertThat(silence.isTooLong(INTERVAL)).isFalse();
    }

    @Test
    void jfrCountsAsRunningForTheWholeBatch() throws IOException {
        silence.add(CpuEngine.JFR_CPU_TIME, withoutSamples(Types.CPU, 0), 600 * MILLI, BATCH, 0);
        assertThat(silence.isTooLong(INTERVAL)).isTrue();
    }

    private static List<Recorded> withoutSamples(String type, long asyncNanos) throws IOException {
        Recorded recorded = new Recorded(
                new byte[0], Map.of("event", type), Set.of(), JfrRewriter.Filter.ALL, new byte[0], true, false);
        recorded.nanos = asyncNanos;
        return List.of(recorded);
    }
}
