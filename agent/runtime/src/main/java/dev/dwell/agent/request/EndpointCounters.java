package dev.dwell.agent.request;

import dev.dwell.agent.call.CallName;
import dev.dwell.agent.call.EndpointCallBudget;
import dev.dwell.agent.call.EndpointCalls;
import dev.dwell.agent.config.Thresholds;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.agent.stack.Origin;
import dev.dwell.protocol.v1.RequestCount;
import dev.dwell.protocol.v1.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Counts every request by name, for a bounded number of names. */
public final class EndpointCounters {
    /** Most of an endpoint is its two histograms. */
    private static final int ENDPOINT_BYTES = 6500;

    static final int MAX_NAMES = HeapShare.count(400, 1000, ENDPOINT_BYTES);

    /** Of those, the most that are made from paths, so that a scan of random addresses leaves room for routes. */
    static final int MAX_PATH_NAMES = 200;

    private final Map<String, Endpoint> byName = new ConcurrentHashMap<>();
    private final AtomicInteger pathNames = new AtomicInteger();
    private final PathNames paths = new PathNames();
    private final EndpointCallBudget callBudget;

    /** For the requests of names that have never ended. */
    private final RateLimit unknownOrigins = new RateLimit(200_000_000, 50);

    private final Endpoint other;
    private volatile Thresholds thresholds;
    private final Health health;

    /** Removed at the last drain. A thread may have been about to count in one, so they are drained once more. */
    private List<Endpoint> retired = new ArrayList<>();

    EndpointCounters(Thresholds thresholds, HeapBudgets budgets, Health health) {
        this.callBudget = new EndpointCallBudget(budgets);
        this.thresholds = thresholds;
        this.health = health;
        this.other = new Endpoint("[other]", Thresholds.NEVER, false, false, new EndpointCalls(callBudget, health));
    }

    /** For the thread that drains it. No pressure lowers the limit on names, since counts would then be wrong. */
    long heldBytes() {
        return (long) (byName.size() + retired.size()) * ENDPOINT_BYTES;
    }

    boolean isKnown(String name) {
        return byName.containsKey(name);
    }

    /** From this length a request of this name is one of its endpoint's outliers. */
    public long tailNanos(String name) {
        Endpoint endpoint = byName.get(name);
        return endpoint == null ? Thresholds.NEVER : endpoint.tailNanos();
    }

    /** From this age a request of this name may turn out to be kept, and is worth a closer look. */
    public long suspectNanos(String name) {
        Endpoint endpoint = byName.get(name);
        return endpoint == null ? Endpoint.suspectNanos(thresholds.nanosFor(name)) : endpoint.suspectNanos();
    }

    /** The application frame that last made a call for an endpoint; null if none is known. */
    public @Nullable StackFrame callerOf(String name, CallName call) {
        Endpoint endpoint = byName.get(name);
        return endpoint == null ? null : endpoint.calls.callerOf(call);
    }

    /** Whether this request should note where its calls are made, however young it is. */
    boolean claimOrigins(String name, long now) {
        Endpoint endpoint = byName.get(name);
        return endpoint == null ? unknownOrigins.allows(now) : endpoint.calls.claimOrigins(now);
    }

    /** The name for a request that has only a path. */
    String ofPath(String name) {
        return byName.containsKey(name) ? name : paths.fold(name);
    }

    /** The one to count a request in, which is {@code [other]} if there is no room for its name. */
    Endpoint forName(String name, boolean fromPath) {
        Endpoint endpoint = byName.get(name);
        if (endpoint != null) {
            return endpoint;
        }
        if (byName.size() >= MAX_NAMES || (fromPath && pathNames.get() >= MAX_PATH_NAMES)) {
            health.dropped(fromPath ? Drop.PATH_NAMES : Drop.REQUEST_NAMES, 1);
            return other;
        }
        Endpoint fresh = new Endpoint(
                name,
                thresholds.nanosFor(name),
                thresholds.isAutomatic(name),
                fromPath,
                new EndpointCalls(callBudget, health));
        endpoint = Objects.requireNonNullElse(byName.putIfAbsent(name, fresh), fresh);
        pathNames.addAndGet(endpoint == fresh && fromPath ? 1 : 0);
        return endpoint;
    }

    public boolean hasShortThreshold() {
        return thresholds.hasShortOne();
    }

    public long thresholdNanos(String name) {
        Endpoint endpoint = byName.get(name);
        return endpoint == null ? thresholds.nanosFor(name) : endpoint.thresholdNanos;
    }

    /** For the thread that drains it. */
    public void setThresholds(Thresholds changed) {
        thresholds = changed;
        byName.values()
                .forEach(endpoint ->
                        endpoint.setThreshold(changed.nanosFor(endpoint.name), changed.isAutomatic(endpoint.name)));
    }

    /** For the thread that drains it. */
    public void learnTails() {
        byName.values().forEach(Endpoint::learnTail);
    }

    List<RequestCount> drain(Function<Origin, @Nullable StackFrame> callerOf) {
        List<Endpoint> gone = retired;
        retired = new ArrayList<>();
        List<Endpoint> all = new ArrayList<>(gone);
        all.addAll(byName.values());
        all.add(other);
        boolean crowded = byName.size() > MAX_NAMES / 2;
        boolean pathsCrowded = pathNames.get() > MAX_PATH_NAMES / 2 || paths.isCrowded();
        List<RequestCount> counts = new ArrayList<>();
        for (Endpoint endpoint : all) {
            RequestCount count = endpoint.drain(callerOf);
            if (count != null) {
                counts.add(count);
            } else if ((crowded || (pathsCrowded && endpoint.fromPath)) && byName.remove(endpoint.name, endpoint)) {
                retired.add(endpoint);
                pathNames.addAndGet(endpoint.fromPath ? -1 : 0);
            }
        }
        if (pathsCrowded) {
            paths.keepOnly(
                    byName.values().stream().filter(kept -> kept.fromPath).map(kept -> kept.name));
        }
        gone.forEach(endpoint -> endpoint.calls.release());
        callBudget.originsWereRead();
        return counts;
    }
}
