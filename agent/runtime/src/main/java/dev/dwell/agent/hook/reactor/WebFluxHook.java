package dev.dwell.agent.hook.reactor;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.TrackedRequest;
import org.jspecify.annotations.Nullable;

/** Reads the route where Spring WebFlux leaves it, as a handler is about to be called. */
public final class WebFluxHook implements Hook {
    private static final String PATTERN = "org.springframework.web.reactive.HandlerMapping.bestMatchingPattern";

    private final Advice<Object> handle;

    public WebFluxHook(RequestTracker tracker, Reflection reflection) {
        Member attribute = reflection.method("getAttribute", 1);
        Member request = reflection.method("getRequest");
        Member path = reflection.method("getPath");
        Member contextPath = reflection.method("contextPath");
        handle = Advice.before((self, exchange, handler) -> {
            TrackedRequest running = tracker.running();
            String pattern = running == null || !running.lacksRoute() ? null : attribute.text(exchange, PATTERN);
            if (running != null && pattern != null) {
                running.route(contextPath.text(path.read(request.read(exchange))) + "/" + pattern);
            }
        });
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        return method.equals("handleRequestWith") || method.equals("invokeHandler") ? handle : null;
    }
}
