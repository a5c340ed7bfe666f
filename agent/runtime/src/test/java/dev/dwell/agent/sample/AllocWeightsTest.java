package dev.dwell.agent.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dwell.jfr.rewrite.JfrRewriter;
import dev.dwell.protocol.v1.AgentNote;
import dev.dwell.protocol.v1.AgentStatus;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AllocWeightsTest {
    private static final long MB = 1 << 20;
    private static final long LASTING = 1;
    private static final long PASSING = 2;

    private final AllocWeights weights = new AllocWeights();
    private final AgentStatus.Builder status = AgentStatus.newBuilder();
    private Recorded recorded;

    @BeforeEach
    void start() throws IOException {
        cut(counts(0, 0), counts(0, 0));
        recorded = recording();
    }

    @Test
    void lastingThreadsAndPassingOnesEachGetTheirOwnBytes() {
        sample(LASTING, 100, 16);
        sample(PASSING, 100, 16);

        weigh(counts(300, 50), 1);

        assertThat(recorded.allocIntervalByThread.get(LASTING)).isCloseTo(3 * MB, withinPercentage(0.2));
        assertThat(recorded.allocIntervalByThread.get(PASSING)).isCloseTo(MB / 2, withinPercentage(0.2));
        assertThat(status.getNotesList()).isEmpty();
    }

    @Test
    void largeObjectsKeepTheirSize() {
        sample(LASTING, 100, 16);
        recorded.allocSizesByThread.put(3L, Collections.nCopies(10, 100 * MB));

        weigh(new AllocCounts(0, Map.of(LASTING, 200 * MB, 3L, 1000 * MB)), 0);

        assertThat(recorded.allocIntervalByThread.get(LASTING)).isCloseTo(2 * MB, withinPercentage(0.2));
    }

    @Test
    void whatWasAllocatedDuringTheCutMayBelongToEitherSide() {
        sample(LASTING, 100, 16);

        cut(counts(90, 0), counts(900, 0));
        weights.weigh(List.of(recorded), List.of());

        assertThat(recorded.allocIntervalByThread).isEmpty();
    }

    @Test
    void aFewBytesAreLeftToChanceAndOneSampleDoesNotCarryAll() {
        sample(LASTING, 1, 16);
        sample(PASSING, 1, 16);

        weigh(counts(3, 1000), 1);

        assertThat(recorded.allocIntervalByThread).containsOnly(Map.entry(PASSING, 8 * MB));
    }

    @Test
    void aCutThatWasBrokenOffLendsItsBytesToNoOtherInterval() {
        sample(LASTING, 100, 16);

        weights.beforeCut(counts(100, 0));
        weigh(counts(400, 0), 0);

        assertThat(recorded.allocIntervalByThread).isEmpty();
    }

    @Test
    void shortLivedThreadsAreNotedEvenWithNoSample() {
        sample(LASTING, 100, 16);

        weigh(counts(100, 100), 500);

        assertThat(status.getNotesList()).extracting(AgentNote::getCode).containsExactly("short-lived-threads");
    }

    @Test
    void oneBusyThreadThatEndsAmongManyIdleOnesIsNotShortLived() {
        sample(PASSING, 100, 16);

        weigh(counts(0, 100), 500);

        assertThat(status.getNotesList()).isEmpty();
    }

    @Test
    void liveObjectsGetTheMeanIntervalOfTheirRun() throws IOException {
        sample(LASTING, 100, 16);
        weigh(counts(100, 0), 0);
        recorded = recording();
        sample(LASTING, 100, 16);
        Recorded live = recording();
        live.sampledFrom = recorded.runStart;

        cut(counts(400, 0), counts(400, 0));
        weights.weigh(List.of(recorded), List.of(live));

        assertThat(live.toPayload().getHeapIntervalBytes()).isCloseTo(2 * MB, withinPercentage(0.2));
    }

    private static Recorded recording() throws IOException {
        Recorded made =
                new Recorded(new byte[0], Map.of(), Set.of(), JfrRewriter.Filter.ALL, new byte[0], false, false);
        made.allocInterval = MB;
        made.runStart = 7;
        return made;
    }

    private static AllocCounts counts(long lastingMegabytes, long passingMegabytes) {
        return new AllocCounts(
                1 + (lastingMegabytes + passingMegabytes) * MB, Map.of(LASTING, lastingMegabytes * MB, 3L, 0L));
    }

    private void sample(long thread, int count, long size) {
        recorded.allocSizesByThread.put(thread, Collections.nCopies(count, size));
    }

    private void cut(AllocCounts before, AllocCounts after) {
        weights.beforeCut(before);
        weights.afterCut(after);
    }

    private void weigh(AllocCounts counts, long endedThreads) {
        cut(counts, counts);
        ShortLivedThreads shortLived = new ShortLivedThreads(0);
        shortLived.endInterval(endedThreads);
        shortLived.noteAlloc(weights.weigh(List.of(recorded), List.of()), status);
    }
}
