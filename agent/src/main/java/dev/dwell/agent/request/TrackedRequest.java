package dev.dwell.agent.request;

import dev.dwell.agent.config.Identity;
import dev.dwell.api.Request;
import dev.dwell.api.Scope;
import dev.dwell.protocol.Protocol;
import dev.dwell.protocol.v1.ScopedRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request. Application threads write it and the watchdog reads it, neither waiting for the other. */
public final class TrackedRequest implements Request {
    static final int MAX_TASKS = 1024;
    private static final int MAX_CALLS = 256;
    private static final String[] NO_LABELS = {};
    private static final Scope ALREADY_ATTACHED = () -> {};

    private static final AtomicLongFieldUpdater<TrackedRequest> END =
            AtomicLongFieldUpdater.newUpdater(TrackedRequest.class, "end");
    private static final AtomicLongFieldUpdater<TrackedRequest> ID =
            AtomicLongFieldUpdater.newUpdater(TrackedRequest.class, "id");
    private static final AtomicReferenceFieldUpdater<TrackedRequest, Task> TASKS =
            AtomicReferenceFieldUpdater.newUpdater(TrackedRequest.class, Task.class, "tasks");
    private static final AtomicReferenceFieldUpdater<TrackedRequest, String[]> LABELS =
            AtomicReferenceFieldUpdater.newUpdater(TrackedRequest.class, String[].class, "labels");
    private static final AtomicReferenceFieldUpdater<TrackedRequest, Call> CALLS =
            AtomicReferenceFieldUpdater.newUpdater(TrackedRequest.class, Call.class, "calls");

    public final long start;
    final RequestTracker tracker;

    /** Its place in the table of open requests, or -1. */
    int slot = -1;

    /** The stay that ends with the request, for one that began on a thread. */
    private @Nullable Task own;

    // Strings are safe to publish through a race, and a reader that sees an older one loses nothing.
    private String name;
    private @Nullable Supplier<String> changingName;
    private String traceId = "";
    private String spanId = "";
    private boolean tasksLeftOut;
    private long negligibleNanos;
    private boolean endReported;

    private volatile long end;
    private volatile long id;
    private volatile @Nullable Task tasks;
    private volatile String @Nullable [] labels;
    private volatile @Nullable Call calls;

    TrackedRequest(RequestTracker tracker, @Nullable String name, @Nullable Supplier<String> changingName) {
        this.tracker = tracker;
        this.name = usable(name);
        this.changingName = changingName;
        this.start = Ticker.now();
    }

    /** Called before any other thread can see the request. */
    void beginOn(Lane lane) {
        Task task = new Task(this, 0);
        task.id = 1;
        task.listLength = 1;
        own = task;
        TASKS.lazySet(this, task);
        task.begin(lane, start);
    }

    @Override
    public Request name(@Nullable String name) {
        if (end == 0 && name != null) {
            this.name = usable(name);
            changingName = null;
        }
        return this;
    }

    @Override
    public Request label(@Nullable String key, @Nullable String value) {
        if (key == null || key.isEmpty() || value == null) {
            return this;
        }
        String clipped = Identity.clip(key);
        while (true) {
            String[] before = labels;
            String[] known = before == null ? NO_LABELS : before;
            int at = 0;
            while (at < known.length && !known[at].equals(clipped)) {
                at += 2;
            }
            if (at == 2 * Protocol.MAX_LABELS) {
                return this;
            }
            String[] after = Arrays.copyOf(known, Math.max(known.length, at + 2));
            after[at] = clipped;
            after[at + 1] = Identity.clip(value);
            if (LABELS.compareAndSet(this, before, after)) {
                return this;
            }
        }
    }

    @Override
    public Request trace(@Nullable String traceId, @Nullable String spanId) {
        this.traceId = traceId == null ? "" : Identity.clip(traceId);
        this.spanId = spanId == null ? "" : Identity.clip(spanId);
        return this;
    }

    @Override
    public Scope attach() {
        Lane lane = tracker.lane();
        Task current = lane.current();
        if (current != null && current.request == this) {
            return ALREADY_ATTACHED;
        }
        Task task = new Task(this, 0);
        task.begin(lane, Ticker.now());
        link(task);
        return task;
    }

    @Override
    public void close() {
        long now = Ticker.now();
        if (!END.compareAndSet(this, 0, now)) {
            return;
        }
        if (changingName != null) {
            name = name();
            changingName = null;
        }
        if (own != null) {
            own.endWithRequest(now);
        }
        if (!tracker.ended(this, name, now - start)) {
            // The task log holds a fast request until the next batch; it need not hold these.
            for (Task task = tasks; task != null; task = task.older) {
                task.origin = null;
            }
        }
    }

    /** Adds a task to the list that the watchdog walks. Reactive code makes thousands, nearly all negligible. */
    void link(Task task) {
        while (end == 0) {
            Task head = tasks;
            Task kept = head;
            while (kept != null && kept.isNegligible()) {
                negligibleNanos += kept.end() - kept.start();
                kept = kept.older;
            }
            task.older = kept;
            task.listLength = kept == null ? 1 : kept.listLength + 1;
            task.id = head == null ? 1 : head.id + 1;
            if (task.listLength > MAX_TASKS) {
                task.older = null;
                task.id = 0;
                tasksLeftOut = true;
                return;
            }
            if (TASKS.compareAndSet(this, head, task)) {
                return;
            }
        }
    }

    void called(String callee, long from, long to) {
        Call before;
        do {
            before = calls;
        } while ((before == null || before.count < MAX_CALLS)
                && !CALLS.compareAndSet(this, before, new Call(usable(callee), Math.max(start, from), to, before)));
    }

    /** Unique in this JVM. Only slow requests are ever asked, so fast ones do not contend for the counter. */
    public long id() {
        if (id == 0) {
            ID.compareAndSet(this, 0, tracker.nextId());
        }
        return id;
    }

    public String name() {
        Supplier<String> source = changingName;
        return source == null ? name : usable(source.get());
    }

    public String traceId() {
        return traceId;
    }

    public String spanId() {
        return spanId;
    }

    /** 0 while it runs. */
    public long end() {
        return end;
    }

    public Map<String, String> labels() {
        String[] pairs = labels;
        Map<String, String> map = new HashMap<>();
        for (int i = 0; pairs != null && i < pairs.length; i += 2) {
            map.put(pairs[i], pairs[i + 1]);
        }
        return map;
    }

    /** What its samples carry. */
    public ScopedRequest describe() {
        return ScopedRequest.newBuilder()
                .setName(name())
                .setTraceId(traceId)
                .putAllLabels(labels())
                .build();
    }

    /** Oldest first. */
    public List<Task> tasks() {
        List<Task> list = new ArrayList<>();
        for (Task task = tasks; task != null; task = task.older) {
            list.add(task);
        }
        Collections.reverse(list);
        return list;
    }

    /** Whether the tasks that the list left out amount to little. */
    public boolean hasAllTasks() {
        return !tasksLeftOut && negligibleNanos < ((end == 0 ? Ticker.now() : end) - start) / 10;
    }

    /** For the watchdog, which can learn of a request's end in two ways: true the first time only. */
    public boolean claimEnd() {
        boolean first = !endReported;
        endReported = true;
        return first;
    }

    public @Nullable Call lastCall() {
        return calls;
    }

    private static String usable(@Nullable String name) {
        return name == null || name.isEmpty() ? "[unnamed]" : Identity.clip(name);
    }
}
