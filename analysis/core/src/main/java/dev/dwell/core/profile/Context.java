package dev.dwell.core.profile;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known about a sample besides its stack. An empty text means unknown.
 *
 * @param state the thread's state, for wall samples
 * @param objectClass the class that was allocated, locked or thrown
 */
public record Context(
        String thread, String state, String objectClass, String request, String trace, Map<String, String> labels) {
    public static final Context NONE = ofThread("");

    public static Context ofThread(String thread) {
        return new Context(thread, "", "", "", "", Map.of());
    }

    public Context withRequest(String name, String traceId, Map<String, String> requestLabels) {
        return new Context(thread, state, objectClass, name, traceId, requestLabels);
    }

    // Spelled out for the reason given in Frame.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Context that
                && thread.equals(that.thread)
                && state.equals(that.state)
                && objectClass.equals(that.objectClass)
                && request.equals(that.request)
                && trace.equals(that.trace)
                && labels.equals(that.labels);
    }

    @Override
    public int hashCode() {
        int texts =
                ((thread.hashCode() * 31 + state.hashCode()) * 31 + objectClass.hashCode()) * 31 + request.hashCode();
        return (texts * 31 + trace.hashCode()) * 31 + (labels.isEmpty() ? 0 : labels.hashCode());
    }
}
