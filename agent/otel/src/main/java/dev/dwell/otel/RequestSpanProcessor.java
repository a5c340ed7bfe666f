package dev.dwell.otel;

import dev.dwell.api.Request;
import dev.dwell.api.internal.Spans;
import dev.dwell.api.internal.Tracker;
import dev.dwell.api.internal.Trackers;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SpanProcessor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Begins and ends a request with each local root span. The SDK does not catch what a processor throws: the application would get
 * it, and the span would never be exported. So a full heap or stack costs only what Dwell would have noted.
 */
class RequestSpanProcessor implements SpanProcessor {
    private static final AttributeKey<String> SERVICE = AttributeKey.stringKey("service.name");
    private static final List<AttributeKey<Long>> STATUSES =
            List.of(AttributeKey.longKey("http.response.status_code"), AttributeKey.longKey("http.status_code"));

    /** The most client spans that are open at once. Each keeps its request alive. */
    private static final int MAX_CALLS = Math.min(50_000, SpanRequests.MAX_SPANS / 2);

    private final SpanRequests requests;
    private final Map<String, BiConsumer<String, UnaryOperator<@Nullable String>>> calls = new ConcurrentHashMap<>();
    private volatile boolean serviceTold;

    RequestSpanProcessor(SpanRequests requests) {
        this.requests = requests;
    }

    /** A client or producer span without a parent is background work that nobody waits for. */
    static boolean mayBeginRequest(SpanKind kind, SpanContext parent) {
        return kind == SpanKind.SERVER
                || kind == SpanKind.CONSUMER
                || (kind == SpanKind.INTERNAL && (!parent.isValid() || parent.isRemote()));
    }

    @Override
    public void onStart(Context parentContext, ReadWriteSpan span) {
        try {
            begin(span);
        } catch (VirtualMachineError e) {
            // The span is not followed.
        }
    }

    private void begin(ReadWriteSpan span) {
        Tracker tracker = Trackers.current();
        if (tracker == null) {
            return;
        }
        SpanContext ids = span.getSpanContext();
        SpanRequests.Root outer = requests.find(span.getParentSpanContext());
        // A consumer's span may have a local parent that is over: the poll that fetched its message.
        if (outer != null && !outer.isEnded) {
            requests.addChild(ids, outer);
            if (span.getKind() == SpanKind.CLIENT) {
                beginCall((Spans) tracker, outer.request(), ids);
            }
        } else if (mayBeginRequest(span.getKind(), span.getParentSpanContext())) {
            requests.begin(span, tracker).trace(ids.getTraceId(), ids.getSpanId());
            if (!serviceTold) {
                serviceTold = true;
                tellService(span.toSpanData().getResource());
            }
        }
    }

    /** The SDK makes up a name that starts with {@code unknown_service} where it found none. */
    static void tellService(Resource resource) {
        String name = resource.getAttribute(SERVICE);
        Tracker tracker = Trackers.current();
        if (tracker != null && name != null && !name.startsWith("unknown_service")) {
            ((Spans) tracker).service(name);
        }
    }

    private void beginCall(Spans spans, Request request, SpanContext ids) {
        var call = spans.beginCall(request);
        if (call != null) {
            if (calls.size() >= MAX_CALLS) {
                calls.clear(); // Spans that are never ended must not fill the heap.
            }
            calls.put(ids.getSpanId(), call);
        }
    }

    @Override
    public void onEnd(ReadableSpan span) {
        end(span, null);
    }

    /** @param writable the same span if it still takes attributes, which then lead from it to its slow request */
    final void end(ReadableSpan span, @Nullable Span writable) {
        try {
            SpanRequests.Root root = requests.find(span.getSpanContext());
            if (root != null && root.spanId.equals(span.getSpanContext().getSpanId())) {
                endRequest(span, root, writable);
            } else {
                endChild(span, root);
            }
        } catch (VirtualMachineError e) {
            // A call, a status or a link is lost.
        }
    }

    private void endRequest(ReadableSpan span, SpanRequests.Root root, @Nullable Span writable) {
        Tracker tracker;
        try {
            root.keepName(span.getName());
            tracker = Trackers.current();
            if (tracker != null) {
                ((Spans) tracker).outcome(root.request(), status(span), failed(span));
            }
        } finally {
            root.request().close();
            requests.end(root);
        }
        if (tracker != null && writable != null) {
            tracker.link(root.request()).forEach(writable::setAttribute);
        }
    }

    private void endChild(ReadableSpan span, SpanRequests.@Nullable Root root) {
        var call = span.getKind() == SpanKind.CLIENT
                ? calls.remove(span.getSpanContext().getSpanId())
                : null;
        if (call != null) {
            call.accept(span.getName(), key -> attribute(span, key));
        }
        if (root != null) {
            requests.removeChild(span.getSpanContext(), root);
        }
    }

    private static @Nullable String attribute(ReadableSpan span, String key) {
        return key.equals(Spans.FAILED)
                ? (failed(span) ? "true" : null)
                : span.getAttribute(AttributeKey.stringKey(key));
    }

    private static String status(ReadableSpan span) {
        for (AttributeKey<Long> key : STATUSES) {
            Long status = span.getAttribute(key);
            if (status != null) {
                return status.toString();
            }
        }
        return "";
    }

    private static boolean failed(ReadableSpan span) {
        return span.toSpanData().getStatus().getStatusCode() == StatusCode.ERROR;
    }

    @Override
    public boolean isStartRequired() {
        return true;
    }

    @Override
    public boolean isEndRequired() {
        return true;
    }
}
