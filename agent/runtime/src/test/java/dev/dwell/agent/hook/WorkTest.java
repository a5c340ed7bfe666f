package dev.dwell.agent.hook;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import dev.dwell.agent.request.Pending;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Ticker;
import dev.dwell.api.Request;
import dev.dwell.api.Scope;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class WorkTest {
    private final Health health = new Health(new Log(line -> {}));
    private final RequestTracker tracker =
            new RequestTracker(new Settings("", new Properties(), Map.of()), "instance", health);
    private final Work work = new Work(tracker, null, null, null, null, null, null, health);
    private final WorkTable table = work.newTable();
    private final List<String> withdrawn = new ArrayList<>();

    @Test
    void workThatWasCollectedWithoutRunningIsWithdrawnEveryTwoSeconds() {
        Object queued = new Object();
        table.add(queued, pending("queued"));

        awaitCollection(handOverAndForget("first"));
        work.sweepIfDue(MILLISECONDS.toNanos(2000));
        assertThat(withdrawn).containsExactly("first");

        awaitCollection(handOverAndForget("second"));
        work.sweepIfDue(MILLISECONDS.toNanos(3999));
        assertThat(withdrawn).containsExactly("first");
        work.sweepIfDue(MILLISECONDS.toNanos(4000));
        assertThat(withdrawn).containsExactly("first", "second");

        assertThat(table.get(queued)).isNotNull();
    }

    @Test
    void aCallbackThatNeverRunsLetsGoOfItsRequestAMinuteAfterThatEnded() {
        Object future = new Object();
        WeakReference<Object> request = leaveCallback(future);
        tracker.taskLog().drain(Ticker.now());

        work.sweepIfDue(Ticker.now() + MILLISECONDS.toNanos(61_000));

        awaitCollection(request);
        assertThat(table.get(future).isSpent()).isTrue();
    }

    private WeakReference<Object> leaveCallback(Object future) {
        try (Request request = tracker.request("leaves a callback")) {
            table.add(future, work.handOvers.callback(work.handOvers.giver(), "Stage"));
            return new WeakReference<>(request);
        }
    }

    private WeakReference<Object> handOverAndForget(String name) {
        Object task = new Object();
        table.add(task, pending(name));
        return new WeakReference<>(task);
    }

    private static void awaitCollection(WeakReference<Object> task) {
        await().until(() -> {
            System.gc();
            return task.get() == null;
        });
    }

    private Pending pending(String name) {
        return new Pending() {
            @Override
            public void withdraw() {
                withdrawn.add(name);
            }

            @Override
            public boolean isSpent() {
                return false;
            }

            @Override
            public Scope attach() {
                throw new AssertionError(name + " was never run");
            }
        };
    }
}
