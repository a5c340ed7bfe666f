package dev.dwell.agent.request;

import dev.dwell.agent.call.PathTemplate;
import dev.dwell.protocol.Protocol;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Names requests by their method and route. A name that is remembered need not be built, hashed or compared again. */
final class RouteNames {
    private static final class Name {
        final String method;
        final String text;

        /** The same route's, with another method. There are only a few methods. */
        final @Nullable Name next;

        Name(String method, String text, @Nullable Name next) {
            this.method = method;
            this.text = text;
            this.next = next;
        }
    }

    private final Map<String, Name> byRoute = new ConcurrentHashMap<>();

    /** @param method as {@link PathTemplate#method} gives it */
    String of(String method, String route) {
        Name first = byRoute.get(route);
        for (Name name = first; name != null; name = name.next) {
            if (name.method.equals(method)) {
                return name.text;
            }
        }
        String text = method + " " + PathTemplate.ofRoute(route);
        if (route.length() <= Protocol.MAX_NAME_LENGTH && byRoute.size() < EndpointCounters.MAX_NAMES) {
            byRoute.put(route, new Name(method, text, first));
        }
        return text;
    }
}
