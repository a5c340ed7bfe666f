package dev.dwell.agent.hook.jaxrs;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.WeakTable;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.TrackedRequest;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the matched templates, those of sub-resources too, just before a resource method is invoked. */
public final class JaxRsHook implements Hook {
    private final RequestTracker tracker;
    private final Member routingContext;
    private final Member matchedTemplates;
    private final Member template;
    private final Member baseUri;
    private final Member uriInfo;
    private final Member resourceMethod;
    private final Member fullPath;
    private final Advice<Object> jersey = Advice.before((self, context, none) -> jersey(context));
    private final Advice<Object> resteasy = Advice.before((self, request, response) -> resteasy(self, request));
    private final Advice<Object> locator = Advice.before((self, request, response) -> locator(self, request));

    /** By RESTEasy's request, the paths of the locators that led to its resource. */
    private final WeakTable<String> locatorPaths = new WeakTable<>(1024);

    public JaxRsHook(RequestTracker tracker, Reflection reflection) {
        this.tracker = tracker;
        routingContext = reflection.method("routingContext");
        matchedTemplates = reflection.method("getMatchedTemplates");
        template = reflection.method("getTemplate");
        baseUri = reflection.method("getBaseUri");
        uriInfo = reflection.method("getUri");
        resourceMethod = reflection.field("method");
        fullPath = reflection.method("getFullpath");
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (className.startsWith("org/glassfish/")) {
            return method.equals("apply") ? jersey : null;
        }
        if (className.endsWith("LocatorInvoker")) {
            return method.equals("invokeOnTargetObject") ? locator : null;
        }
        return method.equals("invokeOnTarget") ? resteasy : null;
    }

    private void jersey(Object processingContext) throws IllegalAccessException {
        TrackedRequest running = tracker.running();
        if (running != null && running.lacksRoute()) {
            Object routing = routingContext.read(processingContext);
            StringBuilder route = new StringBuilder();
            // The innermost comes first.
            for (Object matched : (List<?>) Objects.requireNonNullElse(matchedTemplates.read(routing), List.of())) {
                route.insert(0, "/" + template.text(matched));
            }
            running.route(base(routing) + route);
        }
    }

    private void locator(Object invoker, Object request) throws IllegalAccessException {
        TrackedRequest running = tracker.running();
        if (running != null && running.lacksRoute()) {
            String outer = locatorPaths.remove(request);
            locatorPaths.add(request, (outer == null ? "" : outer) + pathOf(invoker));
        }
    }

    private void resteasy(Object invoker, Object request) throws IllegalAccessException {
        TrackedRequest running = tracker.running();
        if (running != null && running.lacksRoute()) {
            String outer = locatorPaths.remove(request);
            running.route(base(uriInfo.read(request)) + (outer == null ? "" : outer) + pathOf(invoker));
        }
    }

    private String pathOf(Object invoker) throws IllegalAccessException {
        return "/" + Objects.requireNonNullElse(fullPath.text(resourceMethod.read(invoker)), "");
    }

    private String base(@Nullable Object info) throws IllegalAccessException {
        URI base = (URI) baseUri.read(info);
        return base == null ? "" : base.getRawPath();
    }
}
