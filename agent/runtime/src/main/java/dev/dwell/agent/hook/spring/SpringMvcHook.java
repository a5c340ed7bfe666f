package dev.dwell.agent.hook.spring;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.DirectCalls;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.TrackedRequest;
import org.jspecify.annotations.Nullable;

/** Reads the route where Spring MVC leaves it, as soon as it has chosen a handler. */
public final class SpringMvcHook implements Hook {
    private static final String PATTERN = "org.springframework.web.servlet.HandlerMapping.bestMatchingPattern";

    /** Of {@code HttpServletRequest}. */
    public interface Requests {
        @Nullable
        Object getDispatcherType(Object request);

        @Nullable
        Object getAttribute(Object request, String name);

        @Nullable
        String getContextPath(Object request);

        @Nullable
        String getServletPath(Object request);

        @Nullable
        String getPathInfo(Object request);
    }

    private final RequestTracker tracker;
    private final DirectCalls<Requests> requests = new DirectCalls<>(Requests.class);
    private final Advice<Object> getHandler = new Advice<>((self, request, none) -> request, this::routed);

    public SpringMvcHook(RequestTracker tracker) {
        this.tracker = tracker;
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        return method.equals("getHandler") ? getHandler : null;
    }

    private void routed(Object request, @Nullable Object handler, @Nullable Throwable thrown) {
        TrackedRequest running = tracker.running();
        if (running == null || !running.lacksRoute()) {
            return;
        }
        Requests calls = requests.on(request);
        Object pattern = calls.getAttribute(request, PATTERN);
        if (pattern != null && !isErrorPage(calls, request)) {
            // A servlet that is mapped to a prefix matches its routes against the rest.
            String prefix = calls.getPathInfo(request) == null ? "" : calls.getServletPath(request);
            String context = calls.getContextPath(request);
            // The pattern itself has its hash code already.
            running.route(
                    "".equals(context) && "".equals(prefix) ? pattern.toString() : context + prefix + "/" + pattern);
        }
    }

    /** In a WAR, Spring Boot forwards to its error page before the request is over. */
    private static boolean isErrorPage(Requests calls, Object request) {
        return String.valueOf(calls.getDispatcherType(request)).equals("FORWARD")
                && (calls.getAttribute(request, "jakarta.servlet.error.status_code") != null
                        || calls.getAttribute(request, "javax.servlet.error.status_code") != null);
    }
}
