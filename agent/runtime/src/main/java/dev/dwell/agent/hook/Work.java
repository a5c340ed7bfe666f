package dev.dwell.agent.hook;

import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.lock.LockTimer;
import dev.dwell.agent.lock.TimedWait;
import dev.dwell.agent.memory.ExplicitCollections;
import dev.dwell.agent.pool.Pool;
import dev.dwell.agent.pool.Pools;
import dev.dwell.agent.request.HandOvers;
import dev.dwell.agent.request.RequestHolder;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Task;
import dev.dwell.agent.sample.Carriers;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** What the hooks that follow work across threads share. */
public final class Work {
    private static final long SWEEP_EVERY_NANOS = 2_000_000_000L;

    public final RequestTracker tracker;
    public final HandOvers handOvers;
    public final Pools pools;
    public final AppCode app;
    public final TaskClasses taskClasses;
    public final LockTimer locks;
    public final Carriers carriers;
    public final Health health;
    final ExplicitCollections collections;

    private final WeakTable<Pool> byExecutor = new WeakTable<>(1 << 12);
    private final List<WorkTable> tables = new CopyOnWriteArrayList<>();
    private final List<WeakTable<? extends RequestHolder>> weakTables = new CopyOnWriteArrayList<>();
    private long lastSweep;
    private long bytesAtSweep;

    Work(
            RequestTracker tracker,
            Pools pools,
            LockTimer locks,
            Carriers carriers,
            ExplicitCollections collections,
            AppCode app,
            Reflection reflection,
            Health health) {
        this.locks = locks;
        this.carriers = carriers;
        this.collections = collections;
        this.tracker = tracker;
        this.handOvers = tracker.handOvers();
        this.pools = pools;
        this.app = app;
        this.taskClasses = new TaskClasses(reflection);
        this.health = health;
        tracker.budgets.add(() -> bytesAtSweep);
    }

    public WorkTable newTable() {
        WorkTable table = new WorkTable(this);
        tables.add(table);
        return table;
    }

    /** One that {@link #sweepIfDue} clears. */
    public <V extends RequestHolder> WeakTable<V> newWeakTable(int capacity) {
        WeakTable<V> table = new WeakTable<>(capacity);
        weakTables.add(table);
        return table;
    }

    public Pool poolOf(Object executor) {
        Pool pool = byExecutor.get(executor);
        if (pool != null) {
            return pool;
        }
        // Two would be read twice. Only application threads come here, once for each executor.
        synchronized (byExecutor) {
            pool = byExecutor.get(executor);
            if (pool == null) {
                pool = pools.add(executor);
                byExecutor.add(executor, pool);
            }
            return pool;
        }
    }

    /** Around a method that hands work to a queue of its own, and wakes an executor to drain that. */
    public Advice<Task> dispatching(Advice.Before record) {
        return new Advice<>(
                (self, first, second) -> {
                    record.run(self, first, second);
                    Task giver = handOvers.giver();
                    return giver == null ? null : giver.handingOver(true);
                },
                (giver, result, thrown) -> giver.handingOver(false));
    }

    /** Around a method in which this thread waits for the lock that {@code lockOf} returns; null for none. */
    public Advice<TimedWait> waitingFor(Advice.Enter<Object> lockOf) {
        Consumer<TimedWait> setStack = TimedWait::setStackHere;
        return new Advice<>(
                (self, first, second) -> {
                    Object lock = locks.isOn() ? lockOf.run(self, first, second) : null;
                    return lock == null
                            ? null
                            : locks.begin(Thread.currentThread(), lock.getClass(), tracker.currentTask());
                },
                (wait, result, thrown) -> locks.end(wait, setStack));
    }

    /** Frees the requests that are long over, and those of objects that were collected. For the profiler's thread. */
    void sweepIfDue(long now) {
        if (now - lastSweep >= SWEEP_EVERY_NANOS) {
            lastSweep = now;
            bytesAtSweep = 0;
            tables.forEach(table -> bytesAtSweep += table.sweep(now));
            weakTables.forEach(table -> table.sweep(held -> held.isLongOver(now), gone -> {}));
        }
    }
}
