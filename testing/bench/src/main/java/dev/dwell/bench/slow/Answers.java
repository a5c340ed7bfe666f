package dev.dwell.bench.slow;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dwell.e2e.kit.Service;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** The right answers for requests that were sent with a fault in them, by trace id. */
final class Answers {
    private final Map<String, Predicate<JsonNode>> byTrace = new ConcurrentHashMap<>();
    private final AtomicInteger traces = new AtomicInteger();

    static Predicate<JsonNode> is(String cause, String culprit) {
        return request -> request.path("cause").asText().equals(cause)
                && request.path("culprit").asText().equals(culprit);
    }

    CompletableFuture<?> plant(Service service, String request, Predicate<JsonNode> isRight) {
        String trace = String.format("%032x", traces.incrementAndGet());
        byTrace.put(trace, isRight);
        return service.begin(request, "traceparent", "00-" + trace + "-00f067aa0ba902b7-01");
    }

    int count() {
        return byTrace.size();
    }

    boolean isPlanted(JsonNode request) {
        return byTrace.containsKey(request.path("traceId").asText());
    }

    boolean isRight(JsonNode request) {
        return Objects.requireNonNull(byTrace.get(request.path("traceId").asText()))
                .test(request);
    }
}
