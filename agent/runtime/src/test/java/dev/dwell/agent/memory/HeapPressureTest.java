package dev.dwell.agent.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.protocol.v1.AgentNote;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On a heap of 800 bytes, with a limit of 16. */
class HeapPressureTest {
    private final Health health = new Health(new Log(line -> {}));
    private final HeapBudgets budgets = new HeapBudgets(800);
    private long held;
    private final HeapPressure pressure = new HeapPressure(budgets, health);

    @BeforeEach
    void addTwoParts() {
        budgets.add(() -> held / 2);
        budgets.add(() -> held - held / 2);
    }

    @ParameterizedTest
    @CsvSource({"-1, 16", "600, 16", "601, 8", "700, 8", "701, 4", "751, 2", "776, 1", "800, 1"})
    void aFillingHeapLowersTheLimitsBeforeAnythingIsHeld(long liveBytes, int limit) {
        budgets.setLiveBytes(liveBytes);

        assertThat(limit()).isEqualTo(limit);
        assertThat(pressure.tick()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"0, 100, false", "0, 101, true", "700, 50, false", "700, 51, true"})
    void moreThanAnEighthOfTheHeapOrHalfOfWhatIsFreeEndsTheBatch(long liveBytes, long heldBytes, boolean early) {
        budgets.setLiveBytes(liveBytes);
        held = heldBytes;

        assertThat(pressure.tick()).isEqualTo(early);
    }

    @Test
    void holdingTooMuchHalvesOnceABatchAndBringsNoMoreBatchesAtTheLowestLimit() {
        held = 101;
        for (int limit : List.of(8, 4, 2, 1)) {
            assertThat(List.of(pressure.tick(), pressure.tick())).containsOnly(true);
            assertThat(limit()).isEqualTo(limit);
            cut();
        }

        assertThat(pressure.tick()).isFalse();
        assertThat(limit()).isEqualTo(1);
    }

    @Test
    void limitsDoubleAfterEachIntervalInWhichTwiceAsMuchWouldHaveFit() {
        budgets.setLiveBytes(740);
        assertThat(limitAfterInterval(31)).isEqualTo(2);

        budgets.setLiveBytes(0);
        assertThat(limitAfterInterval(50)).isEqualTo(2);
        assertThat(limitAfterInterval(49)).isEqualTo(4);
        assertThat(limitAfterInterval(0)).isEqualTo(8);
        assertThat(limitAfterInterval(0)).isEqualTo(16);
        assertThat(limitAfterInterval(0)).isEqualTo(16);
    }

    @Test
    void lowerLimitsAreNotedOnlyWithDropsThatTheyMayHaveCaused() {
        health.dropped(Drop.SNAPSHOTS, 1);
        assertThat(cut()).isEmpty();

        budgets.setLiveBytes(700);
        health.dropped(Drop.REQUEST_NAMES, 1);
        assertThat(cut()).isEmpty();

        health.dropped(Drop.SNAPSHOTS, 1);
        assertThat(cut()).extracting(AgentNote::getCode).containsExactly("heap-limits-lowered");
    }

    private int limitAfterInterval(long mostHeld) {
        held = mostHeld;
        pressure.tick();
        held = 0;
        pressure.tick();
        cut();
        return limit();
    }

    private int limit() {
        return budgets.scale(16);
    }

    private List<AgentNote> cut() {
        BatchDraft draft = new BatchDraft(Set.of(), false);
        pressure.addTo(draft);
        return draft.status.getNotesList();
    }
}
