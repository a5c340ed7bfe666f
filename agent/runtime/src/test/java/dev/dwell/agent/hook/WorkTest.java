package dev.dwell.agent.hook;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dwell.agent.call.CallNames;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import dev.dwell.agent.request.FoundRequest;
import dev.dwell.agent.request.Pending;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Task;
import dev.dwell.agent.request.TestTrackers;
import dev.dwell.agent.request.Ticker;
import dev.dwell.api.Scope;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkTest {
    private final Health health = new Health(new Log(line -> {}));
    private final RequestTracker tracker = TestTrackers.with("", health);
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

    /** On a heap of 512 MB or more the table has about 65,600 slots, of which a sixteenth is 4,100. */
    @Test
    void aLoweredLimitGivesUpWaitingWorkAndCountsIt() {
        List<Object> queued = Stream.generate(Object::new).limit(5000).toList();
        queued.forEach(task -> table.add(task, pending("queued")));
        work.sweepIfDue(MILLISECONDS.toNanos(2000));
        assertThat(withdrawn).hasSizeLessThan(10);

        tracker.budgets.setLeastHalvings(4);
        work.sweepIfDue(MILLISECONDS.toNanos(4000));

        long kept = queued.stream().filter(task -> table.get(task) != null).count();
        assertThat(kept).isBetween(4000L, 4200L).isEqualTo(5000 - withdrawn.size());
        assertThat(health.drops(Drop.HAND_OVERS)).isEqualTo(withdrawn.size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"callback", "delayed task", "call", "request"})
    void anObjectThatLastsKeepsItsRequestForAMinuteAfterThatEnded(String kind) {
        Object lasting = new Object();
        WeakReference<Object> request = endRequestThatLeaves(kind, lasting);
        tracker.taskLog().drain(Ticker.now());

        try {
            work.sweepIfDue(Ticker.now() + MILLISECONDS.toNanos(30_000));
            System.gc();
            assertThat(request.get()).isNotNull();

            work.sweepIfDue(Ticker.now() + MILLISECONDS.toNanos(61_000));
            awaitCollection(request);
        } finally {
            Reference.reachabilityFence(lasting);
        }
    }

    private WeakReference<Object> endRequestThatLeaves(String kind, Object key) {
        FoundRequest found = tracker.found("leaves something");
        Task task = work.handOvers.giver();
        switch (kind) {
            case "callback" -> table.add(key, work.handOvers.callback(task, "Stage"));
            case "delayed task" -> table.add(key, work.handOvers.queue(task, "Timer", null, MINUTES.toNanos(30)));
            case "call" ->
                work.newWeakTable(64).add(key, tracker.calls().beginAsync(task, CallNames.http("GET", "host", "/")));
            default -> work.newWeakTable(64).add(key, found);
        }
        found.leaveThread();
        found.end("", false);
        return new WeakReference<>(task.request);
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
            public boolean isLongOver(long now) {
                return false;
            }

            @Override
            public Scope attach() {
                throw new AssertionError(name + " was never run");
            }
        };
    }
}
