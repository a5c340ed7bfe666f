package dev.dwell.agent.request;

import dev.dwell.agent.config.Thresholds;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.protocol.v1.RequestCount;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Counts every request by name, for a bounded number of names. */
final class Endpoints {
    static final int MAX_NAMES = 1000;

    private final Map<String, Endpoint> byName = new ConcurrentHashMap<>();
    private final Endpoint other = new Endpoint("[other]", Thresholds.NEVER);
    private final Thresholds thresholds;
    private final Health health;

    /** Removed at the last drain. A thread may have been about to count in one, so they are drained once more. */
    private List<Endpoint> retired = new ArrayList<>();

    Endpoints(Thresholds thresholds, Health health) {
        this.thresholds = thresholds;
        this.health = health;
    }

    /** Returns whether the request was slow. */
    boolean count(String name, long nanos) {
        Endpoint endpoint = byName.get(name);
        if (endpoint == null && byName.size() >= MAX_NAMES) {
            boolean slow = nanos >= thresholds.nanosFor(name);
            other.count(nanos, slow);
            health.dropped(Drop.REQUEST_NAMES, 1);
            return slow;
        }
        if (endpoint == null) {
            Endpoint fresh = new Endpoint(name, thresholds.nanosFor(name));
            endpoint = Objects.requireNonNullElse(byName.putIfAbsent(name, fresh), fresh);
        }
        boolean slow = nanos >= endpoint.thresholdNanos;
        endpoint.count(nanos, slow);
        return slow;
    }

    long thresholdNanos(String name) {
        Endpoint endpoint = byName.get(name);
        return endpoint == null ? thresholds.nanosFor(name) : endpoint.thresholdNanos;
    }

    List<RequestCount> drain() {
        List<Endpoint> all = retired;
        retired = new ArrayList<>();
        all.addAll(byName.values());
        all.add(other);
        boolean crowded = byName.size() > MAX_NAMES / 2;
        List<RequestCount> counts = new ArrayList<>();
        for (Endpoint endpoint : all) {
            RequestCount count = endpoint.drain();
            if (count != null) {
                counts.add(count);
            } else if (crowded && byName.remove(endpoint.name, endpoint)) {
                retired.add(endpoint);
            }
        }
        return counts;
    }
}
