package dev.dwell.agent.lock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.stack.CallStack;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class LockTimerTest {
    private static final long SECOND = 1_000_000_000;

    private final Health health = new Health(new Log(line -> {}));
    private final HeapBudgets budgets = new HeapBudgets(1 << 30);
    private long now = SECOND;
    private final LockTimer timer = new LockTimer(() -> now, budgets, health);

    @Test
    void aWaitAcrossBatchesCountsOnceAndOnlyWhileLocksAreRecorded() {
        TimedWait wait = begin();
        now += 5 * SECOND;
        timer.setOn(true);
        now += 3 * SECOND;
        assertThat(weightOf(timer.cutOpen(now))).isEqualTo(3 * SECOND);

        now += 2 * SECOND;
        timer.end(wait, picked -> {});
        assertThat(weightOf(timer.drainEnded())).isEqualTo(2 * SECOND);
        assertThat(timer.cutOpen(now + SECOND)).isEmpty();
    }

    @Test
    void aHundredThousandWaitersGiveFewSamplesThatAddUp() {
        timer.setOn(true);
        List<TimedWait> waits = new ArrayList<>();
        for (int i = 0; i < 100_000; i++) {
            waits.add(begin());
        }
        now += SECOND;
        List<WaitSample> open = timer.cutOpen(now);
        now += SECOND;
        waits.forEach(wait -> timer.end(wait, picked -> {}));
        List<WaitSample> ended = timer.drainEnded();

        assertThat(open).hasSizeLessThanOrEqualTo(64);
        assertThat(weightOf(open) + weightOf(ended)).isCloseTo(200_000 * SECOND, withinPercentage(1));
        assertThat(health.drops(Drop.OPEN_LOCK_WAITS)).isPositive();
        assertThat(health.drops(Drop.LOCK_SAMPLES)).isZero();
    }

    @Test
    void aQuietBatchAfterAStormIsSampledFinelyAgain() {
        timer.setOn(true);
        waitFor(100_000, SECOND);
        timer.drainEnded();
        timer.drainEnded();
        waitFor(10, SECOND / 1000);

        assertThat(timer.drainEnded()).hasSize(10).allMatch(sample -> sample.weightNanos == SECOND / 1000);
    }

    @Test
    void waitsWithDeepStacksGiveFewerSamplesThatStillAddUp() {
        StackTraceElement[] frames = new StackTraceElement[1000];
        Arrays.fill(frames, new StackTraceElement("A", "again", "A.java", 1));
        CallStack deep = new CallStack(frames, false, frame -> frame);
        timer.setOn(true);
        for (int i = 0; i < 100_000; i++) {
            TimedWait wait = begin();
            now += SECOND / 1000;
            timer.end(wait, picked -> picked.setStack(deep));
        }
        List<WaitSample> ended = timer.drainEnded();

        assertThat(ended).hasSizeLessThan(320);
        assertThat(weightOf(ended)).isCloseTo(100 * SECOND, withinPercentage(7));
    }

    private void waitFor(int times, long nanos) {
        for (int i = 0; i < times; i++) {
            TimedWait wait = begin();
            now += nanos;
            timer.end(wait, picked -> {});
        }
    }

    private TimedWait begin() {
        return timer.begin(Thread.currentThread(), Object.class, null);
    }

    private static long weightOf(List<WaitSample> samples) {
        return samples.stream().mapToLong(sample -> sample.weightNanos).sum();
    }
}
