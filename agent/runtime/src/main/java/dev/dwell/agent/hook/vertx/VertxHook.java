package dev.dwell.agent.hook.vertx;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.TypeTest;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.hook.WorkTable;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.TrackedRequest;
import dev.dwell.api.Scope;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Vert.x gives each request a context of its own, and dispatches all of that request's callbacks on it. */
public final class VertxHook implements Hook {
    private static final Scope NONE = () -> {};
    private static final Pattern PARAMETER = Pattern.compile(":(\\w+)");

    private final RequestTracker tracker;
    private final Member isExactPath;
    private final Member path;
    private final Member mountPoint;
    private final Member classPath;
    private final Member template;
    private final Map<String, Advice<?>> advices;

    @SuppressWarnings("ThreadLocalUsage") // It must not outlive a recording's hooks.
    private final ThreadLocal<Deque<Scope>> dispatches = ThreadLocal.withInitial(ArrayDeque::new);

    public VertxHook(Work work, Reflection reflection) {
        tracker = work.tracker;
        isExactPath = reflection.method("isExactPath");
        path = reflection.method("getPath");
        mountPoint = reflection.method("mountPoint");
        classPath = reflection.method("getClassPath");
        template = reflection.field("template");
        WorkTable contexts = work.newTable();
        WorkTable ordered = work.newTable();
        TypeTest workerTask = new TypeTest("io.vertx.core.impl.WorkerTask");
        advices = Map.of(
                "DuplicatedContext.<init>",
                Advice.before((context, a, b) -> contexts.callback(context, context)),
                "beginDispatch",
                Advice.before((context, a, b) ->
                        dispatches.get().push(Objects.requireNonNullElse(contexts.resume(context), NONE))),
                "endDispatch",
                Advice.before((context, a, b) -> Objects.requireNonNullElse(
                                dispatches.get().poll(), NONE)
                        .close()),
                "TaskQueue.execute",
                work.dispatching(
                        (queue, task, executor) -> ordered.queue(workerTask.matches(task) ? task : null, executor, 0)),
                "WorkerTask.run",
                Advice.staying((task, a, b) -> ordered.take(task)),
                "RouteState.handleContext",
                Advice.before((route, context, none) -> routed(route, context)),
                "ResteasyReactiveRequestContext.restart",
                Advice.before((context, resource, none) -> routedByQuarkus(resource)));
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        if (method.equals("restart") && !descriptor.contains("/RuntimeResource;")) {
            return null;
        }
        String type = className.substring(className.lastIndexOf('/') + 1);
        return advices.get(
                method.endsWith("Dispatch") && !type.equals("DuplicatedContext") ? method : type + "." + method);
    }

    /** A route for a prefix is a filter, or another framework's entrance. */
    private void routed(Object route, Object context) throws IllegalAccessException {
        TrackedRequest running = tracker.running();
        String pattern = running == null || !running.lacksRoute() ? null : path.text(route);
        if (running != null && pattern != null && Boolean.TRUE.equals(isExactPath.read(route))) {
            String whole = Objects.requireNonNullElse(mountPoint.text(context), "") + "/" + pattern;
            running.route(
                    whole.indexOf(':') < 0 ? whole : PARAMETER.matcher(whole).replaceAll("{$1}"));
        }
    }

    private void routedByQuarkus(Object resource) throws IllegalAccessException {
        TrackedRequest running = tracker.running();
        if (running != null && running.lacksRoute()) {
            running.route(Objects.requireNonNullElse(template.text(classPath.read(resource)), "") + "/"
                    + Objects.requireNonNullElse(template.text(path.read(resource)), ""));
        }
    }
}
