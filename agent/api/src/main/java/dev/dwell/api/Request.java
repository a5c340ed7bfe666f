package dev.dwell.api;

/** One unit of work that somebody waits for. Any thread may call any method; none throws or blocks. */
public interface Request extends AutoCloseable {
    /** Renames the request, for a route that is known only after it began. Use a pattern, not a path with ids. */
    Request name(String name);

    /** Adds a label that profiles and slow requests can be filtered by. */
    Request label(String key, String value);

    /** Ties the request to a distributed trace. */
    Request trace(String traceId, String spanId);

    /** Puts the request on this thread until the scope is closed. */
    Scope attach();

    /** Ends the request. A second call does nothing. */
    @Override
    void close();
}
