package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.otel.DwellOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Uses only OpenTelemetry's SDK, and samples nothing. It prints its one slow request's trace id. */
public final class SdkApplication {
    private SdkApplication() {}

    public static void main(String[] arguments) {
        Tracer tracer = DwellOpenTelemetry.install(SdkTracerProvider.builder(), Sampler.alwaysOff())
                .build()
                .get("test");
        ExecutorService pool = Context.taskWrapping(Executors.newSingleThreadExecutor());
        Span root = tracer.spanBuilder("process order")
                .setSpanKind(SpanKind.CONSUMER)
                .startSpan();
        try (Scope inRoot = root.makeCurrent()) {
            Span inner = tracer.spanBuilder("inner").startSpan();
            try (Scope inInner = inner.makeCurrent()) {
                Dwell.current().label("tenant", "acme");
                Work.get(pool.submit(SdkApplication::store));
            }
            inner.end();
        }
        root.end();
        pool.shutdown();
        System.out.print(root.getSpanContext().getTraceId());
    }

    private static void store() {
        Work.sleep(1000);
    }
}
