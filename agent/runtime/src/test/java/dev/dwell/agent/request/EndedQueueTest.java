package dev.dwell.agent.request;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** With the limit at its lowest, a sixteenth of 32 MB at most, and requests of 50 KB. */
class EndedQueueTest {
    private static final int OFFERED = 100;

    private final Health health = new Health(new Log(line -> {}));
    private final RequestTracker tracker = TestTrackers.with("", health);
    private final EndedQueue queue = new EndedQueue(tracker.budgets, health);

    @Test
    void slowRequestsPastTheLimitAreCountedAsDroppedUntilItIsEmptied() {
        long kept = keptOf(true);

        assertThat(kept).isBetween(10L, 43L);
        assertThat(health.drops(Drop.SLOW_REQUESTS)).isEqualTo(OFFERED - kept);
        assertThat(keptOf(true)).isEqualTo(kept);
    }

    @Test
    void outliersGetHalfOfTheRoomAndNoDropIsCounted() {
        assertThat(keptOf(false)).isBetween(5L, 22L);
        assertThat(health.drops(Drop.SLOW_REQUESTS)).isZero();
    }

    private long keptOf(boolean slow) {
        tracker.budgets.setLeastHalvings(4);
        for (int i = 0; i < OFFERED; i++) {
            TrackedRequest request = (TrackedRequest) tracker.begin("job");
            for (int label = 0; label < 50; label++) {
                request.label("key" + label, "v".repeat(1000));
            }
            queue.offer(request, slow);
        }
        return Stream.generate(queue::poll).takeWhile(Objects::nonNull).count();
    }
}
