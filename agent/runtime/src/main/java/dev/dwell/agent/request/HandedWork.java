package dev.dwell.agent.request;

import dev.dwell.agent.pool.Pool;
import dev.dwell.api.Scope;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/** Work on its way to another thread. It may run there once, many times or never. */
public final class HandedWork implements Pending {
    private static final AtomicIntegerFieldUpdater<HandedWork> TAKEN =
            AtomicIntegerFieldUpdater.newUpdater(HandedWork.class, "taken");

    final Task queued;

    /** For work that {@code Dwell.wrap} recorded: the one before it that no hook has seen yet. */
    @Nullable
    HandedWork earlier;

    /** Likewise: the task that a hook recorded next, which is the same hand-over if this runs inside it. */
    volatile @Nullable Task hooked;

    private volatile int taken;

    HandedWork(Task queued) {
        this.queued = queued;
    }

    @Override
    public void withdraw() {
        if (TAKEN.compareAndSet(this, 0, 1)) {
            queued.withdrawn = true;
        }
    }

    @Override
    public boolean isSpent() {
        return taken != 0;
    }

    @Override
    public boolean isLongOver(long now) {
        return queued.request.isLongOver(now);
    }

    @Override
    public boolean mayBeIn(Pool pool) {
        return queued.pool == null || queued.pool.hasExecutorOf(pool);
    }

    @Override
    public Scope attach() {
        Lane lane = queued.request.tracker.lane();
        Task current = lane.current();
        if (!TAKEN.compareAndSet(this, 0, 1)) {
            return queued.request.attach();
        }
        if (hooked != null && current != null && current.request == queued.request) {
            current.origin = current.origin == null ? queued.origin : current.origin;
            return TrackedRequest.ALREADY_ATTACHED;
        }
        if (queued.pool != null && queued.pool.name().isEmpty() && current == null) {
            queued.pool.seen(null); // A thread with other work under way may only be helping out.
        }
        if (hooked != null) {
            queued.withdrawn = false;
        }
        queued.begin(lane, Math.max(queued.submitted, Ticker.now()));
        return queued;
    }
}
