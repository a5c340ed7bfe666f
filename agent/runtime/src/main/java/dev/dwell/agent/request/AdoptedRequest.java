package dev.dwell.agent.request;

import dev.dwell.api.Request;
import dev.dwell.api.Scope;

/** A request that a hook found, as the application or a tracer opened it again. It ends when both have let go. */
final class AdoptedRequest implements Request {
    final TrackedRequest request;

    AdoptedRequest(TrackedRequest request) {
        this.request = request;
    }

    @Override
    public Request name(String name) {
        request.name(name);
        return this;
    }

    @Override
    public Request label(String key, String value) {
        request.label(key, value);
        return this;
    }

    @Override
    public Request trace(String traceId, String spanId) {
        request.trace(traceId, spanId);
        return this;
    }

    @Override
    public Scope attach() {
        return request.attach();
    }

    @Override
    public void close() {
        request.release(TrackedRequest.ADOPTER);
    }
}
