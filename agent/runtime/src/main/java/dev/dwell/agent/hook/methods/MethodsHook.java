package dev.dwell.agent.hook.methods;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.MethodPatterns;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.api.Request;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Each call of a method in {@code dwell.request.methods} acts as if it were inside {@code Dwell.request}. */
public final class MethodsHook implements Hook {
    private final RequestTracker tracker;
    private final MethodPatterns patterns;
    private final Map<String, Advice<Request>> byName = new ConcurrentHashMap<>();

    public MethodsHook(RequestTracker tracker, MethodPatterns patterns) {
        this.tracker = tracker;
        this.patterns = patterns;
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (method.startsWith("<")
                || method.contains("$")
                || className.contains("$$")
                || !patterns.matches(className, method)) {
            return null;
        }
        String name = className.substring(className.lastIndexOf('/') + 1) + "." + method;
        Advice<Request> fresh = new Advice<>((self, a, b) -> tracker.request(name), this::end);
        return Objects.requireNonNullElse(byName.putIfAbsent(name, fresh), fresh);
    }

    private void end(Request request, @Nullable Object result, @Nullable Throwable thrown) {
        tracker.outcome(request, "", thrown != null);
        request.close();
    }
}
