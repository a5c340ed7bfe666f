package dev.dwell.agent.request;

import dev.dwell.agent.call.PathTemplate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The name of an HTTP request: its route once a framework has found one, and until then its path without ids. */
final class HttpName implements Supplier<String> {
    final String method;
    private final @Nullable String path;

    // Strings are safe to publish through a race.
    private @Nullable String name;
    private boolean routed;

    HttpName(@Nullable String method, @Nullable String path) {
        this.method = PathTemplate.method(method);
        this.path = path;
    }

    /** The first route stays: later ones are forwards and error pages. */
    void route(String route, RouteNames names) {
        if (!routed) {
            routed = true;
            name = names.of(method, route);
        }
    }

    boolean isRouted() {
        return routed;
    }

    @Override
    public String get() {
        String known = name;
        // Not kept: the watchdog asks too, and must not overwrite a route that is set meanwhile.
        return known == null ? method + " " + PathTemplate.of(path) : known;
    }
}
