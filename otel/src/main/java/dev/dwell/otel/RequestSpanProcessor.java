package dev.dwell.otel;

import dev.dwell.api.internal.Tracker;
import dev.dwell.api.internal.Trackers;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.internal.ExtendedSpanProcessor;

/** Begins and ends a request with each local root span. */
final class RequestSpanProcessor implements ExtendedSpanProcessor {
    private static final AttributeKey<String> SERVER_ADDRESS = AttributeKey.stringKey("server.address");

    private final SpanRequests requests;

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
        Tracker tracker = Trackers.current();
        if (tracker == null) {
            return;
        }
        SpanContext ids = span.getSpanContext();
        SpanRequests.Root outer = requests.find(span.getParentSpanContext());
        // A consumer's span may have a local parent that is over: the poll that fetched its message.
        if (outer != null && !outer.isEnded) {
            requests.addChild(ids, outer);
        } else if (mayBeginRequest(span.getKind(), span.getParentSpanContext())) {
            requests.begin(ids, tracker.follow(span::getName).trace(ids.getTraceId(), ids.getSpanId()));
        }
    }

    /** The last moment at which a span takes attributes. */
    @Override
    public void onEnding(ReadWriteSpan span) {
        Tracker tracker = Trackers.current();
        SpanRequests.Root root = requests.find(span.getSpanContext());
        if (tracker == null || root == null) {
            return;
        }
        if (root.spanId.equals(span.getSpanContext().getSpanId())) {
            root.request.close();
            requests.end(root);
            tracker.link(root.request).forEach(span::setAttribute);
            return;
        }
        if (span.getKind() == SpanKind.CLIENT && span.getLatencyNanos() >= Tracker.SHORTEST_CALL_NANOS) {
            String server = span.getAttribute(SERVER_ADDRESS);
            tracker.called(
                    root.request,
                    server == null ? span.getName() : span.getName() + " " + server,
                    span.getLatencyNanos());
        }
        requests.removeChild(span.getSpanContext(), root);
    }

    @Override
    public void onEnd(ReadableSpan span) {}

    @Override
    public boolean isStartRequired() {
        return true;
    }

    @Override
    public boolean isOnEndingRequired() {
        return true;
    }

    @Override
    public boolean isEndRequired() {
        return false;
    }
}
