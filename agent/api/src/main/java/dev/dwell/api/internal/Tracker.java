package dev.dwell.api.internal;

import dev.dwell.api.Request;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The agent's side of the API. */
public interface Tracker {
    Request request(String name);

    Request begin(String name);

    @Nullable
    Request current();

    /** Notes that this thread's request hands work over here; null outside a request. */
    @Nullable
    Handover handOver();

    /** Starts a request on no thread. The watchdog asks {@code name} again while the request runs. */
    Request follow(Supplier<String> name);

    /** Notes a call from {@code nanos} ago until now. Older copies of the API link to it; {@link Spans} says more. */
    void called(Request request, String name, long nanos);

    /** The attributes that lead from a span to its request's page; empty unless the request is slow by now. */
    Map<String, String> link(Request request);
}
