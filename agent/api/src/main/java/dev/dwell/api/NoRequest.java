package dev.dwell.api;

/** Stands in where there is no agent, or no request. */
enum NoRequest implements Request, Scope {
    INSTANCE;

    @Override
    public Request name(String name) {
        return this;
    }

    @Override
    public Request label(String key, String value) {
        return this;
    }

    @Override
    public Request trace(String traceId, String spanId) {
        return this;
    }

    @Override
    public Scope attach() {
        return this;
    }

    @Override
    public void close() {}
}
