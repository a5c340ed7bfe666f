package dev.dwell.api.internal;

import dev.dwell.api.Request;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a tracer tells the agent besides {@link Tracker}. It is a type of its own because an application may bring an
 * older copy of that one.
 */
public interface Spans {
    /** The attribute that a span has, with any value, if it ended in an error. */
    String FAILED = "dwell.failed";

    /** Begins a call. At its end the result takes the span's name and attributes. Null if the call is timed already. */
    @Nullable
    BiConsumer<String, UnaryOperator<@Nullable String>> beginCall(Request request);

    /** Notes how a request ended. The status is empty if it has none. */
    void outcome(Request request, String status, boolean failed);

    /** Gives the service's name as the tracer resolved it. */
    void service(String name);
}
