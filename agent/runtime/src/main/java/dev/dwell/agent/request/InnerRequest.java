package dev.dwell.agent.request;

import dev.dwell.api.Request;
import dev.dwell.api.Scope;

/** A request opened inside another. It adds to the outer one, but neither renames nor ends it. */
final class InnerRequest implements Request {
    private final TrackedRequest outer;

    InnerRequest(TrackedRequest outer) {
        this.outer = outer;
    }

    @Override
    public Request name(String name) {
        return this;
    }

    @Override
    public Request label(String key, String value) {
        outer.label(key, value);
        return this;
    }

    @Override
    public Request trace(String traceId, String spanId) {
        if (outer.traceId().isEmpty()) {
            outer.trace(traceId, spanId);
        }
        return this;
    }

    @Override
    public Scope attach() {
        return outer.attach();
    }

    @Override
    public void close() {}
}
