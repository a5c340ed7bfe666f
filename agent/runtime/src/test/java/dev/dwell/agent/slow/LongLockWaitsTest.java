package dev.dwell.agent.slow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.lock.LockTimer;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.TestTrackers;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.sample.AsyncLibrary;
import dev.dwell.agent.sample.Carriers;
import dev.dwell.protocol.v1.UnsampledWait;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LongLockWaitsTest {
    private static final int WAITERS = 50;

    @Test
    void allWaitsAcrossABreakHaveTheirStackInTheFirstBatch() {
        LongLockWaits waits = withAmpleBudget();
        Semaphore work = new Semaphore(0);
        List<Thread> threads = Stream.generate(() -> new Thread(work::acquireUninterruptibly, "waiter"))
                .limit(WAITERS)
                .collect(Collectors.toList());
        threads.forEach(Thread::start);
        try {
            await().until(() -> threads.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING));
            long start = Ticker.now();

            waits.look(0);
            waits.look(Ticker.now());

            assertThat(waits.drain(start, Ticker.now()).getWaitsList())
                    .filteredOn(wait -> wait.getThread().equals("waiter"))
                    .extracting(UnsampledWait::getStack)
                    .hasSize(WAITERS)
                    .doesNotContain(0);
        } finally {
            work.release(WAITERS);
        }
    }

    private static LongLockWaits withAmpleBudget() {
        Health health = new Health(new Log(line -> {}));
        Internals internals = new Internals(null);
        RequestTracker tracker = TestTrackers.with("", health);
        AtomicLong racingClock = new AtomicLong();
        return new LongLockWaits(
                new StackReader(
                        new SafepointClock(internals, Runtime.version().feature()),
                        tracker.budgets,
                        health.stackCapture),
                new PauseBudget(() -> racingClock.addAndGet(1_000_000_000_000L)),
                tracker,
                new LockTimer(Ticker::now, tracker.budgets, health),
                new Carriers(new AsyncLibrary(internals), tracker, internals, health));
    }
}
