package dev.dwell.otel;

import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.sdk.trace.SdkTracerProviderBuilder;
import io.opentelemetry.sdk.trace.samplers.Sampler;

/**
 * Connects an OpenTelemetry SDK that is set up by hand. OpenTelemetry's Java agent and its autoconfiguration need none
 * of this.
 *
 * <pre>{@code
 * SdkTracerProvider provider = DwellOpenTelemetry.install(SdkTracerProvider.builder()).build();
 * }</pre>
 *
 * <p>Call it before anything uses OpenTelemetry's context: after that, requests cannot be followed onto threads.
 */
public final class DwellOpenTelemetry {
    private DwellOpenTelemetry() {}

    /** Adds Dwell, and leaves the builder's sampler alone: spans that it drops are not seen. */
    public static SdkTracerProviderBuilder install(SdkTracerProviderBuilder builder) {
        SpanRequests requests = followContexts();
        try {
            return builder.addSpanProcessor(LinkingSpanProcessor.of(requests));
        } catch (LinkageError tooOld) {
            return builder.addSpanProcessor(new RequestSpanProcessor(requests));
        }
    }

    /** Adds Dwell and sets the sampler, so that the requests that it drops are profiled too. They are not exported. */
    public static SdkTracerProviderBuilder install(SdkTracerProviderBuilder builder, Sampler sampler) {
        return install(builder).setSampler(new RecordingSampler(sampler));
    }

    static SpanRequests followContexts() {
        return Contexts.REQUESTS;
    }

    /** The context storage is global and can be wrapped only before its first use, so all providers share one. */
    private static final class Contexts {
        static final SpanRequests REQUESTS = new SpanRequests();

        static {
            ContextStorage.addWrapper(storage -> new RequestContextStorage(storage, REQUESTS));
        }
    }
}
