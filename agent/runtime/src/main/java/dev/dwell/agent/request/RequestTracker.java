package dev.dwell.agent.request;

import dev.dwell.agent.call.CallLog;
import dev.dwell.agent.call.CallNames;
import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.config.Thresholds;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.stack.Origin;
import dev.dwell.api.Request;
import dev.dwell.api.internal.Handover;
import dev.dwell.api.internal.Spans;
import dev.dwell.api.internal.Tracker;
import dev.dwell.protocol.v1.RequestCount;
import dev.dwell.protocol.v1.StackFrame;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The agent's side of the API, and of the hooks. */
public final class RequestTracker implements Tracker, Spans {
    private static final long SHORTEST_ARRIVAL_NANOS = 100_000;

    @SuppressWarnings("ThreadLocalUsage") // Lanes must not outlive a recording's tracker.
    final ThreadLocal<@Nullable Lane> lanes = new ThreadLocal<>();

    public final HeapBudgets budgets = new HeapBudgets(Runtime.getRuntime().maxMemory());
    public final OriginBudget origins = new OriginBudget(budgets);

    final LooseOrigins looseOrigins = new LooseOrigins(budgets);
    final RouteNames routeNames = new RouteNames();

    private final Queue<Lane> platformLanes = new ConcurrentLinkedQueue<>();
    private final AtomicLong ids = new AtomicLong();
    private final Doorbell doorbell = new Doorbell();
    private final CallTimer calls = new CallTimer(this);
    private final HandOvers handOvers = new HandOvers(this);
    private final OpenRequests open;
    private final UnclosedRequests unclosed;
    private final EndedQueue ended;
    private final TaskLog log;
    private final EndpointCounters endpoints;
    private final Health health;
    private final String instance;
    private final String linkUrl;

    private volatile @Nullable String tracerService;

    public RequestTracker(Settings settings, String instance, Health health) {
        this.health = health;
        this.instance = instance;
        this.linkUrl = settings.url(settings.has(Setting.LINK_URL) ? Setting.LINK_URL : Setting.SERVER);
        this.open = new OpenRequests((int) settings.number(Setting.SLOW_QUEUE_SIZE));
        this.unclosed = new UnclosedRequests(open, health);
        this.endpoints = new EndpointCounters(new Thresholds(settings), budgets, health);
        this.ended = new EndedQueue(budgets, health);
        this.log = new TaskLog(platformLanes, open, budgets, health);
        budgets.add(origins::heldBytes);
        budgets.add(handOvers::heldBytes);
        budgets.add(endpoints::heldBytes);
        budgets.add(log::heldBytes);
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
        Lane lane = lane();
        TrackedRequest outer = outerRequest(lane);
        AdoptedRequest adopted = outer == null ? null : outer.adopt();
        if (adopted != null) {
            adopted.request.follow(name);
            return adopted;
        }
        TrackedRequest request = new TrackedRequest(this, null, name, lane);
        request.beginOffThread(lane);
        return register(request, lane);
    }

    /** Begins a request that a hook found, on this thread. Call it only where {@link #running} is null. */
    public FoundRequest found(String name) {
        return found(name, null);
    }

    public FoundRequest foundHttp(@Nullable String method, @Nullable String path) {
        return found(null, new HttpName(method, path));
    }

    private FoundRequest found(@Nullable String name, @Nullable HttpName httpName) {
        Lane lane = lane();
        TrackedRequest request = new TrackedRequest(this, name, httpName, lane);
        FoundRequest found = request.foundOn(lane);
        register(request, lane);
        return found;
    }

    /** This thread's request, unless it has ended. */
    public @Nullable TrackedRequest running() {
        Task task = runningTask();
        return task == null ? null : task.request;
    }

    public CallTimer calls() {
        return calls;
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
        return handOvers.wrap(parent);
    }

    public HandOvers handOvers() {
        return handOvers;
    }

    /**
     * Tells the next request that begins on this thread how long it has waited in its server's own queue.
     *
     * @param loop the name of the event loop that it waited for; null for a pool
     */
    public Lane arrived(long waitedNanos, @Nullable String loop) {
        Lane lane = lane();
        lane.arrivalNanos = waitedNanos < SHORTEST_ARRIVAL_NANOS ? 0 : waitedNanos;
        lane.arrivalLoop = loop;
        return lane;
    }

    /** Only older copies of the bridge to OpenTelemetry call this. */
    @Override
    public void called(Request request, String name, long nanos) {
        TrackedRequest tracked = tracked(request);
        if (tracked != null) {
            calls.addEnded(tracked, CallNames.of("other", name), nanos);
        }
    }

    @Override
    public @Nullable BiConsumer<String, UnaryOperator<@Nullable String>> beginCall(Request request) {
        TrackedRequest tracked = tracked(request);
        return tracked == null ? null : calls.beginSpan(tracked);
    }

    @Override
    public void outcome(Request request, String status, boolean failed) {
        TrackedRequest tracked = tracked(request);
        if (tracked != null) {
            tracked.outcome(status, failed);
        }
    }

    @Override
    public void service(String name) {
        tracerService = name;
    }

    /** The service's name as a tracer resolved it; null if none did. */
    public @Nullable String tracerService() {
        return tracerService;
    }

    private static @Nullable TrackedRequest tracked(Request request) {
        if (request instanceof AdoptedRequest) {
            return ((AdoptedRequest) request).request;
        }
        return request instanceof TrackedRequest ? (TrackedRequest) request : null;
    }

    @Override
    public Map<String, String> link(Request request) {
        TrackedRequest tracked = tracked(request);
        if (tracked == null) {
            return Map.of();
        }
        long end = tracked.end() == 0 ? Ticker.now() : tracked.end();
        if (end - tracked.start < endpoints.thresholdNanos(tracked.name())) {
            return Map.of();
        }
        String id = instance + ":" + tracked.id();
        return linkUrl.isEmpty()
                ? Map.of("dwell.slow.id", id)
                : Map.of("dwell.slow.id", id, "dwell.slow.url", linkUrl + "/slow/" + id);
    }

    /** The request that a thread is serving. For a virtual thread it searches all that are open. */
    public @Nullable TrackedRequest requestOn(Thread thread) {
        Lane lane = Lane.isVirtual(thread) ? virtualLaneOf(thread) : laneOf(thread);
        Task task = lane == null ? null : lane.current();
        return task == null ? null : task.request;
    }

    private @Nullable Lane virtualLaneOf(Thread thread) {
        for (TrackedRequest request : open.list()) {
            for (Task task : request.tasks()) {
                if (task.isRunning() && task.lane().thread.equals(thread)) {
                    return task.lane();
                }
            }
        }
        return null;
    }

    /** Null for a thread that has never served a request. */
    public @Nullable Lane laneOf(Thread thread) {
        for (Lane lane : platformLanes) {
            if (lane.thread.equals(thread)) {
                return lane;
            }
        }
        return null;
    }

    /** Of the platform threads that have served a request or worked in a pool. */
    public Iterable<Lane> platformLanes() {
        return platformLanes;
    }

    public OpenRequests open() {
        return open;
    }

    public UnclosedRequests unclosed() {
        return unclosed;
    }

    public EndpointCounters endpoints() {
        return endpoints;
    }

    public Doorbell doorbell() {
        return doorbell;
    }

    /** The next request that ended past its threshold, or else in its endpoint's tail. For one thread at a time. */
    public @Nullable TrackedRequest pollEnded() {
        return ended.poll();
    }

    /** @param callerOf finds the application's frame in a stack trace */
    public List<RequestCount> drainCounts(Function<Origin, @Nullable StackFrame> callerOf) {
        return endpoints.drain(callerOf);
    }

    public TaskLog taskLog() {
        return log;
    }

    public Lane lane() {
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

    void ended(TrackedRequest request, String name, boolean fromPath, long end) {
        Endpoint endpoint = endpoints.forName(name, fromPath);
        long nanos = end - request.start;
        long threshold = endpoint.name.equals(name) ? endpoint.thresholdNanos : endpoints.thresholdNanos(name);
        boolean slow = nanos >= threshold && !request.endless;
        boolean inTail = !slow && nanos >= endpoint.tailNanos() && !request.endless;
        endpoint.count(nanos, slow, request.failed());
        if (nanos >= Tail.SHORTEST_NANOS && !request.endless) {
            doorbell.longRequestEnded();
        }
        CallLog made = request.calls();
        if (made != null) {
            made.endAnswered();
            long unnamed = made.close(end);
            if (unnamed > 0) {
                health.dropped(Drop.CALL_NAMES, unnamed);
            }
            made.addTo(endpoint.calls);
        }
        request.settle(
                slow
                        ? TrackedRequest.Verdict.SLOW
                        : inTail ? TrackedRequest.Verdict.TAIL : TrackedRequest.Verdict.FAST);
        if (slow || inTail) {
            ended.offer(request, slow);
        }
        open.remove(request);
    }

    /**
     * The running request that a new one would be opened inside. One that a hook found, and that has been opened and closed
     * by hand already, ends here: so a loop of requests inside a job counts each of them.
     */
    private @Nullable TrackedRequest outerRequest(Lane lane) {
        Task outer = lane.current();
        if (outer != null && outer.request.wasAdopted() && !outer.request.isHeldBy(TrackedRequest.ADOPTER)) {
            outer.request.close();
        }
        return outer == null || outer.request.end() != 0 ? null : outer.request;
    }

    private Request start(String name, boolean onThisThread) {
        Lane lane = lane();
        TrackedRequest outer = outerRequest(lane);
        if (outer != null && !unclosed.clearIfReopened(outer, name, lane)) {
            AdoptedRequest adopted = outer.adopt();
            return adopted == null ? new InnerRequest(outer) : adopted.name(name);
        }
        UnclosedRequests.Opening opening = onThisThread && name != null ? unclosed.opening(name) : null;
        TrackedRequest request = new TrackedRequest(this, name, null, lane);
        if (onThisThread) {
            request.opening = opening;
            request.beginOn(lane);
        } else {
            request.beginOffThread(lane);
        }
        return register(request, lane);
    }

    private TrackedRequest register(TrackedRequest request, Lane lane) {
        if (!open.add(request, lane)) {
            health.dropped(Drop.UNWATCHED_REQUESTS, 1);
        }
        doorbell.ring();
        return request;
    }

    @Nullable
    Task runningTask() {
        Task task = currentTask();
        return task == null || task.request.end() != 0 ? null : task;
    }

    /** This thread's innermost task, even of a request that has ended. */
    public @Nullable Task currentTask() {
        Lane lane = lanes.get();
        return lane == null ? null : lane.current();
    }
}
