package dev.dwell.agent.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.jvm.Daemons;
import dev.dwell.protocol.v1.ResourceUsage;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PoolsTest {
    private final AtomicLong now = new AtomicLong();
    private final Pools pools = new Pools(now::get);
    private final AtomicReference<Pool.Load> executor = new AtomicReference<>();

    @BeforeEach
    void addAPool() throws InterruptedException {
        Thread worker = new Thread(() -> pools.add(executor).seen(any -> executor.get()), "worker-1");
        worker.start();
        worker.join();
    }

    @Test
    void aLoopsThreadIsLetGoOnceItHasEnded() throws InterruptedException {
        Pool pool = pools.add(this);
        Thread thread =
                new Thread(() -> pools.addLoop(pool, loop -> any -> new Pool.Load(1, 1, (int) loop.work(), 0, -1)));
        thread.start();
        thread.join();
        WeakReference<Thread> ended = new WeakReference<>(thread);
        thread = null;

        usage();

        await().until(() -> {
            System.gc();
            return ended.get() == null;
        });
    }

    @Test
    void eachLookIsWeighedByTheTimeSinceTheLast() {
        lookAfter(1000, 4, 10, 100);
        lookAfter(3000, 0, 2, 130);
        ResourceUsage usage = usage();

        assertThat(usage.getLevelsMap())
                .containsEntry("executor.busy:worker-N", 1.0)
                .containsEntry("executor.queued:worker-N", 4.0);
        assertThat(usage.getAmountsMap())
                .containsEntry("executor.wait.nanos:worker-N", 16e9)
                .containsEntry("executor.tasks:worker-N", 30.0);
    }

    @Test
    void aBatchHasOnlyItsOwnInterval() {
        lookAfter(1000, 4, 10, 100);
        usage();
        lookAfter(1000, 2, 0, 105);
        ResourceUsage usage = usage();

        assertThat(usage.getLevelsMap()).containsEntry("executor.busy:worker-N", 2.0);
        assertThat(usage.getAmountsMap())
                .containsEntry("executor.wait.nanos:worker-N", 0.0)
                .containsEntry("executor.tasks:worker-N", 5.0);
    }

    @Test
    void theAgentsOwnPoolIsLeftOutWhateverItsName() throws InterruptedException {
        Runnable work = () -> pools.add(executor).seen(any -> executor.get());
        Thread own = Daemons.create("client", work);
        own.setName("OkHttp TaskRunner");
        for (Thread thread : List.of(own, new Thread(work, "dwell-query"))) {
            thread.start();
            thread.join();
        }

        lookAfter(1000, 4, 10, 100);

        assertThat(usage().getLevelsMap())
                .containsKey("executor.busy:dwell-query")
                .doesNotContainKey("executor.busy:OkHttp TaskRunner");
    }

    @Test
    void quickTicksDoNotReadThePool() {
        lookAfter(100, 4, 10, 100);

        assertThat(usage().getLevelsMap()).isEmpty();
    }

    private void lookAfter(long millis, int busy, int queued, long tasks) {
        executor.set(new Pool.Load(4, 8, busy, queued, tasks));
        now.addAndGet(millis * 1_000_000);
        pools.tick();
    }

    private ResourceUsage usage() {
        BatchDraft draft = new BatchDraft(null, false);
        pools.addTo(draft);
        return draft.usage.build();
    }
}
