package dev.dwell.agent.call;

import java.net.URL;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names the call that an OpenTelemetry client span stands for, by the old semantic conventions and the new. */
public final class SpanNames {
    private static final Pattern STATEMENT =
            Pattern.compile("(?i)\\s*(?:select|insert|update|delete|merge|with|call|begin|commit|rollback)\\b");
    private static final Pattern URL = Pattern.compile("[\\w+]+://(?:[^/?#]*@)?(\\[[^]]*]|[^/:?#]*)[^/?#]*(.*)");
    private static final Set<String> KINDS = Set.of("redis", "grpc", "kafka", "mongodb", "memcached", "elasticsearch");

    private SpanNames() {}

    /** A span's other texts may hold literals, so only a statement that can be cleaned of them is used. */
    public static CallName of(String spanName, UnaryOperator<@Nullable String> attribute, CallNames names) {
        String system = first(attribute, "db.system.name", "db.system", "rpc.system.name", "rpc.system");
        system = system == null ? attribute.apply("messaging.system") : system;
        if (system != null && KINDS.contains(system)) {
            return CallNames.of(system, spanName);
        }
        String statement = first(attribute, "db.query.text", "db.statement");
        if (statement != null && STATEMENT.matcher(statement).lookingAt()) {
            return names.sql(statement);
        }
        String method = first(attribute, "http.request.method", "http.method");
        if (method == null) {
            return CallNames.of("other", spanName);
        }
        Matcher url = URL.matcher(Objects.requireNonNullElse(first(attribute, "url.full", "http.url"), ""));
        String host = url.lookingAt() ? url.group(1) : attribute.apply("server.address");
        return CallNames.http(method, host, url.lookingAt() ? url.group(2) : null);
    }

    private static @Nullable String first(UnaryOperator<@Nullable String> attribute, String... keys) {
        for (String key : keys) {
            String value = attribute.apply(key);
            if (value != null) {
                return value;
            }
        }
        return null;
    }
}
