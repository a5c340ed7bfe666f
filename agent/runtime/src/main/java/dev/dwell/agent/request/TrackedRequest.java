package dev.dwell.agent.request;

import dev.dwell.agent.call.CallLog;
import dev.dwell.agent.call.RowLocks;
import dev.dwell.api.Request;
import dev.dwell.api.Scope;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request. Application threads write it and the watchdog reads it, neither waiting for the other. */
public final class TrackedRequest extends DescribedRequest {
    /** Who may hold a request open that a hook found: the hook, and whoever opened it again. */
    static final int HOOK = 1;

    static final int ADOPTER = 2;
    private static final int ADOPTED = 4;

    /** Work that goes on this long after its request's end is a loop or a worker, and no longer the request's. */
    private static final long OUTLIVE_NANOS = 60_000_000_000L;

    /** From this age every request notes where its calls are made. */
    private static final long OLD_NANOS = 100_000_000;

    private static final int OWN_BYTES = 200;

    static final Scope ALREADY_ATTACHED = () -> {};

    private static final AtomicLongFieldUpdater<TrackedRequest> END =
            AtomicLongFieldUpdater.newUpdater(TrackedRequest.class, "end");
    private static final AtomicLongFieldUpdater<TrackedRequest> ID =
            AtomicLongFieldUpdater.newUpdater(TrackedRequest.class, "id");
    private static final AtomicReferenceFieldUpdater<TrackedRequest, @Nullable CallLog> CALLS =
            AtomicReferenceFieldUpdater.newUpdater(TrackedRequest.class, CallLog.class, "calls");
    private static final AtomicIntegerFieldUpdater<TrackedRequest> HOLDERS =
            AtomicIntegerFieldUpdater.newUpdater(TrackedRequest.class, "holders");
    private static final AtomicReferenceFieldUpdater<TrackedRequest, Verdict> VERDICT =
            AtomicReferenceFieldUpdater.newUpdater(TrackedRequest.class, Verdict.class, "verdict");

    /** What an ended request turned out to be. */
    public enum Verdict {
        FAST,
        TAIL,
        SLOW
    }

    /** When it reached its server, as far as that is known. */
    public final long start;

    public final TaskList taskList = new TaskList();
    final RequestTracker tracker;

    /** Its place in the table of open requests, or -1. */
    int slot = -1;

    /** Where its first hand-overs start from, under its present name. */
    @Nullable
    Place root;

    /** Whether it is a stream or was left open, and so is never slow. */
    boolean endless;

    /** Whether the task log has counted its labels against its budget. */
    boolean isInTaskLog;

    /** The thread whose death means that its end will never be seen. */
    @Nullable
    Thread boundThread;

    /** Where it was opened by hand. */
    UnclosedRequests.@Nullable Opening opening;

    /** The stay that ends with the request, for one that began on a thread. */
    private @Nullable Task own;

    /** From when it notes where its calls are made; 0 until its first call. */
    private long originsFrom;

    private boolean endReported;

    private volatile long end;
    private volatile long id;
    private volatile @Nullable CallLog calls;
    private volatile int holders;
    private volatile @Nullable Verdict verdict;

    /** It begins now. Only {@link #beginOn}, {@link #foundOn} or {@link #beginOffThread} may come next. */
    TrackedRequest(RequestTracker tracker, @Nullable String name, @Nullable Supplier<String> changingName, Lane lane) {
        super(name, changingName);
        this.tracker = tracker;
        this.start = Math.max(1, Ticker.now() - lane.arrivalNanos);
    }

    void beginOn(Lane lane) {
        own = firstTask(lane);
    }

    boolean beganWith(Task task) {
        return own == task;
    }

    /** For a hook, which takes it off the thread itself. */
    FoundRequest foundOn(Lane lane) {
        HOLDERS.lazySet(this, HOOK);
        return new FoundRequest(this, firstTask(lane));
    }

    /** One that is on no thread yet keeps only its wait for this one. */
    void beginOffThread(Lane lane) {
        if (lane.arrivalNanos != 0) {
            firstTask(lane).close();
        }
    }

    private Task firstTask(Lane lane) {
        Task task = new Task(this, lane.arrivalNanos == 0 ? 0 : start);
        task.loop = lane.arrivalLoop;
        taskList.startWith(task);
        task.begin(lane, start + lane.arrivalNanos);
        lane.forgetArrival();
        return task;
    }

    boolean isLongOver(long now) {
        long ended = end;
        return ended != 0 && now - ended > OUTLIVE_NANOS;
    }

    /** Null unless a hook found it, and nobody has opened it again yet. */
    @Nullable
    AdoptedRequest adopt() {
        // Made first: a hold that a full heap left without its holder would keep the request open for good.
        AdoptedRequest adopted = holders == HOOK ? new AdoptedRequest(this) : null;
        return adopted != null && HOLDERS.compareAndSet(this, HOOK, HOOK | ADOPTER | ADOPTED) ? adopted : null;
    }

    boolean wasAdopted() {
        return isHeldBy(ADOPTED);
    }

    boolean isHeldBy(int holder) {
        return (holders & holder) != 0;
    }

    void release(int holder) {
        int before;
        do {
            before = holders;
        } while (!HOLDERS.compareAndSet(this, before, before & ~holder));
        if ((before & ~ADOPTED) == holder) {
            close();
        }
    }

    void follow(Supplier<String> source) {
        nameBy(source);
        root = null;
        originsFrom = 0;
    }

    /** Names an HTTP request by its route, unless it has one or was named by hand. */
    public void route(String route) {
        HttpName http = httpName();
        if (http != null) {
            http.route(route, tracker.routeNames);
            follow(http);
        }
    }

    void outcome(String code, boolean isFailure) {
        if (end == 0) {
            addOutcome(code, isFailure);
        }
    }

    @Override
    public Request name(@Nullable String name) {
        try {
            if (end == 0 && name != null) {
                fixName(name);
                root = null;
            }
        } catch (OutOfMemoryError e) {
            // It keeps its name.
        }
        return this;
    }

    @Override
    public Scope attach() {
        try {
            Lane lane = tracker.lane();
            Task current = lane.current();
            if (current != null && current.request == this) {
                return ALREADY_ATTACHED;
            }
            Task task = new Task(this, 0);
            task.begin(lane, Ticker.now());
            link(task);
            return task;
        } catch (OutOfMemoryError e) {
            return ALREADY_ATTACHED;
        }
    }

    @Override
    public void close() {
        long now = Ticker.now();
        if (!END.compareAndSet(this, 0, now)) {
            return;
        }
        try {
            finish(now);
        } catch (OutOfMemoryError e) {
            if (own != null) {
                own.close();
            }
            settle(Verdict.FAST);
            tracker.open().remove(this);
        }
    }

    private void finish(long now) {
        boolean fromPath = settleName(tracker.endpoints());
        if (own != null && own.end() == 0) {
            own.endWithRequest(now);
        }
        tracker.ended(this, name(), fromPath, now);
    }

    /** Ends it without counting it. */
    public void discard() {
        if (END.compareAndSet(this, 0, Ticker.now())) {
            settle(Verdict.FAST);
            tracker.open().remove(this);
        }
    }

    void settle(Verdict decided) {
        // One with an id may have been exported while it ran, and then its end is described too.
        if (decided == Verdict.FAST && id == 0) {
            forgetDetails();
        }
        VERDICT.lazySet(this, decided);
    }

    /** The task log holds a request until the next batch; it need not hold these. */
    public void forgetDetails() {
        CALLS.lazySet(this, null);
        taskList.forgetOrigins();
        taskList.clear();
    }

    /** Frees the stack traces of its calls and hand-overs. The usual ones of its endpoint then stand in. */
    public void forgetOrigins() {
        CallLog log = calls;
        if (log != null) {
            log.keepOrigins(0);
        }
        taskList.forgetOrigins();
    }

    void link(Task task) {
        if (end == 0) {
            taskList.add(task);
        } else {
            task.leaveUnlisted();
        }
    }

    CallLog callLog(RowLocks rowLocks) {
        CallLog log = calls;
        if (log != null) {
            return log;
        }
        CallLog fresh = new CallLog(rowLocks);
        return CALLS.compareAndSet(this, null, fresh) ? fresh : Objects.requireNonNullElse(calls, fresh);
    }

    /** Stack traces cost microseconds. They are taken once a request may be kept, or if its endpoint lacks one. */
    boolean notesOrigins(long now) {
        if (originsFrom == 0) {
            String known = name();
            originsFrom = tracker.endpoints().claimOrigins(known, now)
                    ? start
                    : start + Math.min(OLD_NANOS, tracker.endpoints().suspectNanos(known));
        }
        return now >= originsFrom;
    }

    /** Unique in this JVM. Only slow requests are ever asked, so fast ones do not contend for the counter. */
    public long id() {
        if (id == 0) {
            ID.compareAndSet(this, 0, tracker.nextId());
        }
        return id;
    }

    /** 0 while it runs. */
    public long end() {
        return end;
    }

    /** Oldest first. */
    public List<Task> tasks() {
        return taskList.toList();
    }

    /** For the watchdog, which can learn of a request's end in two ways: true the first time only. */
    public boolean claimEnd() {
        boolean first = !endReported;
        endReported = true;
        return first;
    }

    /** Null while it runs, and for a moment after its end. */
    public @Nullable Verdict verdict() {
        return verdict;
    }

    public boolean isEndless() {
        return endless;
    }

    public boolean hasLostItsThread() {
        return boundThread != null && !boundThread.isAlive();
    }

    /** Null if it made no call. */
    public @Nullable CallLog calls() {
        return calls;
    }

    /** About how much heap it keeps alive. */
    public long estimateBytes() {
        CallLog log = calls;
        return OWN_BYTES
                + estimateTextBytes()
                + taskList.estimateBytes()
                + (log == null ? 0 : log.estimateBytes())
                + originBytes();
    }

    /** Of the stack traces that were taken for it alone. */
    long originBytes() {
        CallLog log = calls;
        return taskList.originBytes() + (log == null ? 0 : log.originBytes());
    }
}
