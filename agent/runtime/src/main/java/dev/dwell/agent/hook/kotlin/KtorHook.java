package dev.dwell.agent.hook.kotlin;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.WeakTable;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.TrackedRequest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the route that Ktor has resolved. */
public final class KtorHook implements Hook {
    /** A route prints what it selects on besides the path in brackets, as in {@code /orders/{id}/(method:GET)}. */
    private static final Pattern SELECTORS = Pattern.compile("/(?:\\([^/]*\\)|<slash>)");

    private final Advice<Object> execute;

    public KtorHook(RequestTracker tracker) {
        WeakTable<String> paths = new WeakTable<>(1 << 11);
        execute = Advice.before((self, call, route) -> {
            TrackedRequest running = tracker.running();
            // A suspended method is entered again with nulls.
            if (running != null && running.lacksRoute() && route != null) {
                String path = paths.get(route);
                if (path == null) {
                    path = SELECTORS.matcher(route.toString()).replaceAll("");
                    paths.add(route, path);
                }
                running.route(path);
            }
        });
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        return method.equals("executeResult") ? execute : null;
    }
}
