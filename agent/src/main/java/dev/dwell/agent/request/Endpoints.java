package dev.dwell.agent.request;

import dev.dwell.agent.call.EndpointCalls;
import dev.dwell.agent.config.Thresholds;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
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
final class Endpoints {
    static final int MAX_NAMES = 1000;

    /** Of those, the most that are made from paths, so that a scan of random addresses leaves room for routes. */
    static final int MAX_PATH_NAMES = 200;

    private final Map<String, Endpoint> byName = new ConcurrentHashMap<>();
    private final AtomicInteger pathNames = new AtomicInteger();
    private final PathNames paths = new PathNames();
    private final AtomicInteger callNames = new AtomicInteger();
    private final Endpoint other;
    private final Thresholds thresholds;
    private final Health health;

    /** Removed at the last drain. A thread may have been about to count in one, so they are drained once more. */
    private List<Endpoint> retired = new ArrayList<>();

    Endpoints(Thresholds thresholds, Health health) {
        this.thresholds = thresholds;
        this.health = health;
        this.other = new Endpoint("[other]", Thresholds.NEVER, false, false, new EndpointCalls(callNames, health));
    }

    @Nullable
    Endpoint find(String name) {
        return byName.get(name);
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
                new EndpointCalls(callNames, health));
        endpoint = Objects.requireNonNullElse(byName.putIfAbsent(name, fresh), fresh);
        pathNames.addAndGet(endpoint == fresh && fromPath ? 1 : 0);
        return endpoint;
    }

    long thresholdNanos(String name) {
        Endpoint endpoint = byName.get(name);
        return endpoint == null ? thresholds.nanosFor(name) : endpoint.thresholdNanos;
    }

    void learnTails() {
        byName.values().forEach(Endpoint::learnTail);
    }

    List<RequestCount> drain(Function<Throwable, @Nullable StackFrame> callerOf) {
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
        return counts;
    }
}
