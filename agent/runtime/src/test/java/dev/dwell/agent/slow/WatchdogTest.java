package dev.dwell.agent.slow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.pool.Pools;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.sample.LateStacks;
import dev.dwell.protocol.v1.SlowFragment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The wheel is turned by hand, on a clock that is put forward. */
class WatchdogTest {
    private final Health health = new Health(new Log(line -> {}));
    private final Settings settings =
            new Settings("slow.threshold=10m,slow.exclude=poll,slow.max.active=4", new Properties(), Map.of());
    private final RequestTracker tracker = new RequestTracker(settings, "instance", health);
    private final AtomicLong aheadNanos = new AtomicLong();
    private final Watchdog watchdog = new Watchdog(
            settings,
            tracker,
            new Pools(() -> 0),
            new AppCode(List.of("com.acme."), new Internals(null), () -> 0),
            new LateStacks(),
            new Internals(null),
            health,
            () -> Ticker.now() + aheadNanos.get());

    @AfterEach
    void stop() {
        watchdog.stop(System.nanoTime());
    }

    @Test
    void aRunningRequestIsReportedFromItsThresholdUntilItIsTwoHoursOld() {
        tracker.begin("stuck");

        assertThat(reportedAfter(Duration.ofMinutes(9))).isEmpty();
        assertThat(reportedAfter(Duration.ofMinutes(2))).containsExactly("stuck");
        assertThat(reportedAfter(Duration.ofMinutes(100))).containsExactly("stuck");
        assertThat(reportedAfter(Duration.ofMinutes(10))).isEmpty();
    }

    @Test
    void anExcludedRequestIsNeverReported() {
        tracker.begin("poll");

        assertThat(reportedAfter(Duration.ofHours(1))).isEmpty();
    }

    @Test
    void aBusyEndpointLeavesRoomForAQuietOne() {
        for (int i = 0; i < 5000; i++) {
            tracker.begin("busy");
        }
        tracker.begin("quiet");

        assertThat(reportedAfter(Duration.ofMinutes(11))).containsExactlyInAnyOrder("busy", "busy", "busy", "quiet");
    }

    @Test
    void aRequestThatItsTaskLeftOpenIsNotTakenForASlowOne() {
        tracker.request("forgotten");
        tracker.unclosed().clear(tracker.lane());

        assertThat(reportedAfter(Duration.ofMinutes(11))).isEmpty();
    }

    private List<String> reportedAfter(Duration time) {
        aheadNanos.addAndGet(time.toNanos());
        watchdog.turn();
        BatchDraft draft = new BatchDraft(Set.of(), false);
        watchdog.addTo(draft);
        return draft.batch.getSlowRequestsList().stream()
                .map(SlowFragment::getName)
                .toList();
    }
}
