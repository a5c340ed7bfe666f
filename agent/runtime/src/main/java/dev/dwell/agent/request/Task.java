package dev.dwell.agent.request;

import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.pool.Pool;
import dev.dwell.agent.stack.CallStack;
import dev.dwell.agent.stack.Origin;
import dev.dwell.api.Scope;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** One stay of a request on one thread. */
public final class Task implements Scope {
    private static final AtomicLongFieldUpdater<Task> START = AtomicLongFieldUpdater.newUpdater(Task.class, "start");
    private static final AtomicLongFieldUpdater<Task> END = AtomicLongFieldUpdater.newUpdater(Task.class, "end");
    private static final AtomicReferenceFieldUpdater<Task, @Nullable OpenCall> CALL =
            AtomicReferenceFieldUpdater.newUpdater(Task.class, OpenCall.class, "call");
    private static final long BRIEF_NANOS = 1_000_000;

    private static final int MAX_NESTING = 64;

    public final TrackedRequest request;

    /** When the work was handed over; 0 if that was not seen. */
    public final long submitted;

    /** From 1, unique among the request's linked tasks. */
    int id;

    /** The id of the task that handed this one over; 0 if that was not seen. */
    int parentId;

    /** How many tasks the request's list holds from here on. */
    int listLength;

    /** The next older task of the request. */
    @Nullable
    Task older;

    /** The task that was on the thread before this one. */
    @Nullable
    Task beneath;

    /** Where it was handed over. */
    @Nullable
    Origin origin;

    boolean handedOn;

    /** The bits of the places that it has handed work over at. */
    int placesUsed;

    /** The call that its thread is inside. */
    volatile @Nullable OpenCall call;

    /** The last client span that a tracer began here, until a hook sees a call. */
    CallTimer.@Nullable ClientSpan span;

    /** The last work that {@code Dwell.wrap} recorded here, until a hook sees a hand-over. */
    @Nullable
    HandedWork wrapped;

    /** Set while a hook records a hand-over, so that the executors underneath do not record it again. */
    boolean handingOver;

    /** Null unless a hook saw it handed over. */
    @Nullable
    Place place;

    @Nullable
    Pool pool;

    /** For a request's first task that waited for one event loop, that loop's name. */
    @Nullable
    String loop;

    /** Set on one that its pool refused or gave back, or that another task stands for. */
    volatile boolean withdrawn;

    /** Written before {@link #start}, which publishes them. */
    private @Nullable Lane lane;

    private String threadName = "";
    private int nesting;

    private volatile long start;
    private volatile long end;

    Task(TrackedRequest request, long submitted) {
        this.request = request;
        this.submitted = submitted;
    }

    void begin(Lane on, long now) {
        lane = on;
        threadName = on.thread.getName();
        Task outer = on.current();
        // Scopes that are never closed must not form a chain without end.
        beneath = outer == null || outer.nesting == MAX_NESTING ? null : outer;
        nesting = beneath == null ? 0 : beneath.nesting + 1;
        START.lazySet(this, now);
        on.push(this);
    }

    public Task handingOver(boolean inside) {
        handingOver = inside;
        return this;
    }

    void enter(@Nullable OpenCall inside) {
        CALL.lazySet(this, inside);
    }

    @Override
    public void close() {
        try {
            if (end == 0 && END.compareAndSet(this, 0, Ticker.now())) {
                leave(request.tracker.lane());
            }
        } catch (OutOfMemoryError e) {
            // It has ended, but its samples are not tied to its request.
        }
    }

    /** For the task that a request began with. Nobody else has it to close, so it needs no atomic update. */
    void endWithRequest(long now) {
        END.lazySet(this, now);
        leave(lane().thread.equals(Thread.currentThread()) ? lane() : request.tracker.lane());
    }

    private void leave(Lane closer) {
        request.tracker.taskLog().ended(this, closer);
        if (ranOn(closer)) {
            closer.push(closer.current());
        }
    }

    boolean ranOn(Lane other) {
        return lane == other;
    }

    /** Too short to explain anything, so the request's list need not keep it. */
    boolean isNegligible() {
        boolean givenBack = withdrawn && place != null;
        return givenBack || (end != 0 && !handedOn && end - (submitted == 0 ? start : submitted) < BRIEF_NANOS);
    }

    public int id() {
        return id;
    }

    public int parentId() {
        return parentId;
    }

    /** 0 while it waits for a thread. */
    public long start() {
        return start;
    }

    /** 0 until it ends. */
    public long end() {
        return end;
    }

    public boolean isRunning() {
        return start != 0 && end == 0;
    }

    /** Only for a task that has started. */
    public Lane lane() {
        return Objects.requireNonNull(lane);
    }

    /** The name of the pool or loop that it was queued for; empty if it was not, or that is unknown. */
    public String poolName() {
        if (loop != null || (pool != null && !pool.name().isEmpty())) {
            return loop != null ? loop : Objects.requireNonNull(pool).name();
        }
        boolean ownThread = pool == null && parentId != 0;
        return submitted == 0 || start == 0 || ownThread ? "" : Pool.nameOf(threadName);
    }

    /** Its time in a queue, up to a moment. */
    public long waitedNanos(long until) {
        return submitted == 0 ? 0 : Math.min(until, start == 0 ? until : start) - submitted;
    }

    public @Nullable Place place() {
        return place;
    }

    public String threadName() {
        return threadName;
    }

    /** For one that its request does not list, and whose stack trace thus counts for no request. */
    void leaveUnlisted() {
        request.tracker.looseOrigins.add(origin);
    }

    /** Where it was handed over; null if that is not known. For the profiler's thread. */
    public @Nullable CallStack submitStack(AppCode app) {
        CallStack usual = place == null ? null : place.stack(app);
        Origin own = origin;
        return usual != null || own == null ? usual : own.read();
    }
}
