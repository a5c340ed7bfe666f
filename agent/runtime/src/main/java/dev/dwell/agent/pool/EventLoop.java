package dev.dwell.agent.pool;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/** Shows the watchdog whether a loop's thread is still in the piece of work that it was in before. It reads no clock. */
public final class EventLoop {
    private static final AtomicLongFieldUpdater<EventLoop> STEP =
            AtomicLongFieldUpdater.newUpdater(EventLoop.class, "step");

    public final Thread thread;
    public final Pool pool;

    /** What the watchdog runs, on a thread of its own, at each tick while the loop is blocked. */
    public volatile @Nullable Runnable whileBlocked;

    /** When it was last seen blocked; 0 if never. */
    public volatile long lastBlocked;

    Pool.@Nullable Gauge gauge;

    /** Odd inside a piece of work. */
    private volatile long step;

    private int depth;

    EventLoop(Thread thread, Pool pool) {
        this.thread = thread;
        this.pool = pool;
    }

    public EventLoop enter() {
        if (depth++ == 0) {
            STEP.lazySet(this, step + 1);
        }
        return this;
    }

    public void exit() {
        if (--depth == 0) {
            STEP.lazySet(this, step + 1);
        }
    }

    /** A number for the piece of work that it is in; 0 between two. */
    public long work() {
        long now = step;
        return (now & 1) == 1 ? now : 0;
    }
}
