package dev.dwell.agent.hook;

import dev.dwell.agent.health.Drop;
import dev.dwell.agent.pool.Pool;
import dev.dwell.agent.request.Pending;
import dev.dwell.agent.request.Task;
import dev.dwell.api.Scope;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps a request's pending work by the application's own object, from where it is handed over to where it is run. */
public final class WorkTable {
    private static final int CAPACITY = 1 << 16;

    private final Work work;

    /** Made at the first hand-over, so that until then running a task costs no hash code. */
    private final AtomicReference<@Nullable WeakTable<Pending>> table = new AtomicReference<>();

    WorkTable(Work work) {
        this.work = work;
    }

    /** The key goes into an executor's queue. Returns the executor's pool if a request gave it, and else null. */
    public @Nullable Pool queue(@Nullable Object key, @Nullable Object executor, long delayNanos)
            throws IllegalAccessException {
        Task giver = work.handOvers.giver();
        if (giver == null || key == null) {
            return null;
        }
        Pool pool = executor == null ? null : work.poolOf(executor);
        if (pool != null) {
            pool.givenWork();
        }
        add(key, work.handOvers.queue(giver, work.taskClasses.of(key), pool, delayNanos));
        return pool;
    }

    /** The task is to run when something happens to the key. */
    public void callback(@Nullable Object key, @Nullable Object task) throws IllegalAccessException {
        Task giver = work.handOvers.giver();
        if (giver != null && key != null && task != null) {
            add(key, work.handOvers.callback(giver, work.taskClasses.of(task)));
        }
    }

    public void add(Object key, @Nullable Pending pending) {
        if (pending == null) {
            return;
        }
        if (table.get() == null) {
            table.compareAndSet(null, new WeakTable<>(CAPACITY, Pending::isSpent));
        }
        Pending displaced = Objects.requireNonNull(table.get()).add(key, pending);
        if (displaced != null) {
            giveUp(displaced);
        }
    }

    private void giveUp(Pending pending) {
        if (!pending.isSpent()) {
            pending.withdraw();
            work.health.dropped(Drop.HAND_OVERS, 1);
        }
    }

    public @Nullable Pending get(@Nullable Object key) {
        WeakTable<Pending> all = table.get();
        return all == null || key == null ? null : all.get(key);
    }

    public @Nullable Pending remove(@Nullable Object key) {
        return remove(key, null);
    }

    private @Nullable Pending remove(@Nullable Object key, @Nullable Pool from) {
        WeakTable<Pending> all = table.get();
        if (all == null || key == null) {
            return null;
        }
        return from == null ? all.remove(key) : all.remove(key, from, Pending::mayBeIn);
    }

    /** Puts the key's request on this thread, for work that runs once. */
    public @Nullable Scope take(@Nullable Object key) {
        return take(key, null);
    }

    /** Likewise, for a key such as a Runnable, which may be in several pools' queues at once. Null stands for any pool. */
    public @Nullable Scope take(@Nullable Object key, @Nullable Pool from) {
        Pending pending = remove(key, from);
        return pending == null ? null : pending.attach();
    }

    /** Puts the key's request on this thread, for work that may run again. */
    public @Nullable Scope resume(@Nullable Object key) {
        Pending pending = get(key);
        return pending == null ? null : pending.attach();
    }

    public void withdraw(@Nullable Object key) {
        withdraw(key, null);
    }

    public void withdraw(@Nullable Object key, @Nullable Pool from) {
        Pending pending = remove(key, from);
        if (pending != null) {
            pending.withdraw();
        }
    }

    /** It also gives up what a lowered limit has no room for. Returns about how many bytes it keeps. */
    long sweep(long now) {
        WeakTable<Pending> all = table.get();
        if (all == null) {
            return 0;
        }
        int most = work.tracker.budgets.scale(all.slotCount());
        int kept = all.sweep(pending -> pending.isLongOver(now), Pending::withdraw);
        if (kept > most) {
            AtomicInteger excess = new AtomicInteger(all.sweep(Pending::isSpent, this::giveUp) - most);
            kept = all.sweep(pending -> excess.getAndDecrement() > 0, this::giveUp);
        }
        return (long) kept * WeakTable.BYTES_PER_SLOT;
    }
}
