package dev.dwell.agent.request;

import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.config.Thresholds;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.api.Request;
import dev.dwell.api.internal.Handover;
import dev.dwell.api.internal.Tracker;
import dev.dwell.protocol.v1.RequestCount;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jctools.queues.atomic.MpscAtomicArrayQueue;
import org.jspecify.annotations.Nullable;

/** The agent's side of the API. */
public final class RequestTracker implements Tracker {
    /** A logged task keeps its request and trace ids alive; the log may take a fiftieth of the heap. */
    private static final long HEAP_BYTES_PER_LOGGED_TASK = 50 * 300;

    private static final int MAX_LOGGED_TASKS = 1 << 17;

    @SuppressWarnings("ThreadLocalUsage") // Lanes must not outlive a recording's tracker.
    private final ThreadLocal<@Nullable Lane> lanes = new ThreadLocal<>();

    private final Queue<Lane> platformLanes = new ConcurrentLinkedQueue<>();
    private final AtomicLong ids = new AtomicLong();
    private final Queue<TrackedRequest> endedSlow = new MpscAtomicArrayQueue<>(8192);
    private final OpenRequests open;
    private final TaskLog log;
    private final Endpoints endpoints;
    private final Health health;
    private final String instance;
    private final String linkUrl;

    public RequestTracker(Settings settings, String instance, Health health) {
        this.health = health;
        this.instance = instance;
        this.linkUrl = settings.url(settings.has(Setting.LINK_URL) ? Setting.LINK_URL : Setting.SERVER);
        this.open = new OpenRequests((int) settings.number(Setting.SLOW_QUEUE_SIZE));
        this.endpoints = new Endpoints(new Thresholds(settings), health);
        long affordable = Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_LOGGED_TASK;
        this.log = new TaskLog(Integer.highestOneBit((int) Math.max(1024, Math.min(MAX_LOGGED_TASKS, affordable))));
    }

    @Override
    public Request request(String name) {
        return start(name, true);
    }

    @Override
    public Request begin(String name) {
        return start(name, false);
    }

    @Override
    public Request follow(Supplier<String> name) {
        return register(new TrackedRequest(this, null, name), lane());
    }

    @Override
    public @Nullable Request current() {
        Task task = currentTask();
        return task == null ? null : task.request;
    }

    @Override
    public @Nullable Handover handOver() {
        Task parent = currentTask();
        if (parent == null) {
            return null;
        }
        long now = Ticker.now();
        Task task = new Task(parent.request, now);
        task.parentId = parent.id;
        parent.handedOn = true;
        if (parent.request.end() == 0 && parent.lane().mayCaptureStack(now)) {
            task.origin = new Throwable();
        }
        parent.request.link(task);
        return new HandedWork(task);
    }

    @Override
    public void called(Request request, String name, long nanos) {
        if (request instanceof TrackedRequest && nanos >= SHORTEST_CALL_NANOS) {
            long now = Ticker.now();
            ((TrackedRequest) request).called(name, now - nanos, now);
        }
    }

    @Override
    public Map<String, String> link(Request request) {
        if (!(request instanceof TrackedRequest)) {
            return Map.of();
        }
        TrackedRequest tracked = (TrackedRequest) request;
        long end = tracked.end() == 0 ? Ticker.now() : tracked.end();
        if (end - tracked.start < thresholdNanos(tracked.name())) {
            return Map.of();
        }
        String id = instance + ":" + tracked.id();
        return linkUrl.isEmpty()
                ? Map.of("dwell.slow.id", id)
                : Map.of("dwell.slow.id", id, "dwell.slow.url", linkUrl + "/slow/" + id);
    }

    /** The request that a platform thread is serving. */
    public @Nullable TrackedRequest requestOn(Thread thread) {
        for (Lane lane : platformLanes) {
            if (lane.thread.equals(thread)) {
                Task task = lane.current();
                return task == null ? null : task.request;
            }
        }
        return null;
    }

    public OpenRequests open() {
        return open;
    }

    public long thresholdNanos(String name) {
        return endpoints.thresholdNanos(name);
    }

    /** The next request that ended past its threshold. For one thread at a time. */
    public @Nullable TrackedRequest pollSlow() {
        return endedSlow.poll();
    }

    public List<RequestCount> drainCounts() {
        return endpoints.drain();
    }

    /** Whether tasks end so fast that the next batch should come early. */
    public boolean isLogHalfFull() {
        return log.isHalfFull();
    }

    /** Every task that ran since the last call, whether or not it has ended. One may be listed twice. */
    public List<Task> drainTasks(long until) {
        // Running tasks first: one that ends in between is then found in the log.
        List<Task> tasks = new ArrayList<>();
        for (Lane lane : platformLanes) {
            for (Task task = lane.top; task != null; task = task.beneath) {
                tasks.add(task);
            }
        }
        for (TrackedRequest request : open.list()) {
            for (Task task : request.tasks()) {
                if (task.isRunning() && task.lane().virtual) {
                    tasks.add(task);
                }
            }
        }
        log.drain(until, tasks);
        for (Iterator<Lane> each = platformLanes.iterator(); each.hasNext(); ) {
            Lane lane = each.next();
            if (!lane.thread.isAlive()) {
                each.remove();
            }
            health.dropped(Drop.SCOPES, lane.overwritesSinceLast());
        }
        return tasks;
    }

    Lane lane() {
        Lane lane = lanes.get();
        if (lane == null) {
            lane = new Lane(Thread.currentThread());
            lanes.set(lane);
            if (!lane.virtual) {
                platformLanes.add(lane);
            }
        }
        return lane;
    }

    long nextId() {
        return ids.incrementAndGet();
    }

    void ended(Task task, Lane closer) {
        if (log.add(task, closer)) {
            return;
        }
        if (closer.virtual) {
            health.dropped(Drop.SCOPES, 1);
        } else {
            closer.countOverwrite();
        }
    }

    /** Returns whether the request was slow. */
    boolean ended(TrackedRequest request, String name, long nanos) {
        boolean slow = endpoints.count(name, nanos);
        if (slow && !endedSlow.offer(request)) {
            health.dropped(Drop.SLOW_REQUESTS, 1);
        }
        open.remove(request);
        return slow;
    }

    private Request start(String name, boolean onThisThread) {
        Lane lane = lane();
        Task outer = lane.current();
        if (outer != null && outer.request.end() == 0) {
            return new InnerRequest(outer.request);
        }
        TrackedRequest request = new TrackedRequest(this, name, null);
        if (onThisThread) {
            request.beginOn(lane);
        }
        return register(request, lane);
    }

    private TrackedRequest register(TrackedRequest request, Lane lane) {
        if (!open.add(request, lane)) {
            health.dropped(Drop.UNWATCHED_REQUESTS, 1);
        }
        return request;
    }

    private @Nullable Task currentTask() {
        Lane lane = lanes.get();
        return lane == null ? null : lane.current();
    }
}
