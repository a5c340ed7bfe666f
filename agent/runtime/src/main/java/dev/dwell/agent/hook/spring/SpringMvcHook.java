package dev.dwell.agent.hook.spring;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.TrackedRequest;
import org.jspecify.annotations.Nullable;

/** Reads the route where Spring MVC leaves it, as soon as it has chosen a handler. */
public final class SpringMvcHook implements Hook {
    private static final String PATTERN = "org.springframework.web.servlet.HandlerMapping.bestMatchingPattern";

    private final RequestTracker tracker;
    private final Member attribute;
    private final Member contextPath;
    private final Member servletPath;
    private final Member pathInfo;
    private final Advice<Object> getHandler = new Advice<>((self, request, none) -> request, this::routed);

    public SpringMvcHook(RequestTracker tracker, Reflection reflection) {
        this.tracker = tracker;
        attribute = reflection.method("getAttribute", 1);
        contextPath = reflection.method("getContextPath");
        servletPath = reflection.method("getServletPath");
        pathInfo = reflection.method("getPathInfo");
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        return method.equals("getHandler") ? getHandler : null;
    }

    private void routed(Object request, @Nullable Object handler, @Nullable Throwable thrown)
            throws IllegalAccessException {
        TrackedRequest running = tracker.running();
        String pattern = running == null || !running.lacksRoute() ? null : attribute.text(request, PATTERN);
        if (running != null && pattern != null) {
            // A servlet that is mapped to a prefix matches its routes against the rest.
            String prefix = pathInfo.read(request) == null ? "" : servletPath.text(request);
            String context = contextPath.text(request);
            // The pattern itself has its hash code already.
            running.route("".equals(context) && "".equals(prefix) ? pattern : context + prefix + "/" + pattern);
        }
    }
}
