package dev.dwell.e2e.agent;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import java.util.Map;

/** Has OpenTelemetry's SDK configure itself, and makes one span. It knows nothing of Dwell. */
public final class AutoconfiguredApplication {
    private AutoconfiguredApplication() {}

    public static void main(String[] arguments) {
        Span span = AutoConfiguredOpenTelemetrySdk.builder()
                .addPropertiesSupplier(() -> Map.of(
                        "otel.traces.exporter", "none", "otel.metrics.exporter", "none", "otel.logs.exporter", "none"))
                .build()
                .getOpenTelemetrySdk()
                .getTracer("test")
                .spanBuilder("nightly job")
                .startSpan();
        span.end();
        System.out.print("done");
    }
}
