package dev.dwell.agent.slow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.TestTrackers;
import dev.dwell.agent.request.TrackedRequest;
import java.util.List;
import org.junit.jupiter.api.Test;

class SnapshotBudgetTest {
    private final RequestTracker tracker = TestTrackers.plain();
    private final Snapshot snapshot =
            new Snapshot(null, new ThreadView(null, Thread.State.RUNNABLE, -1, 1), 1, -1, LockWait.NONE, List.of());
    private final SnapshotBudget tenSnapshots = new SnapshotBudget(10 * snapshot.bytesAfter(null), tracker.budgets);

    @Test
    void whatALostWatchHeldIsFreeAgainAndWhatOthersHoldIsNot() {
        Watch alive = watchOffered(3);
        watchOffered(7);
        assertThat(watchOffered(1).takeSnapshots()).isEmpty();

        tenSnapshots.keepOnly(List.of(alive));

        assertThat(watchOffered(10).takeSnapshots()).hasSize(7);
    }

    @Test
    void aHalvedLimitHoldsHalfAsMany() {
        tracker.budgets.setLeastHalvings(1);

        assertThat(watchOffered(10).takeSnapshots()).hasSize(5);
    }

    private Watch watchOffered(int snapshots) {
        Watch watch = new Watch((TrackedRequest) tracker.begin("slow"), 1, 1, tenSnapshots);
        for (int i = 0; i < snapshots; i++) {
            watch.add(snapshot);
        }
        return watch;
    }
}
