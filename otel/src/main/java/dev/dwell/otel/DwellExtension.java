package dev.dwell.otel;

import io.opentelemetry.sdk.autoconfigure.spi.AutoConfigurationCustomizer;
import io.opentelemetry.sdk.autoconfigure.spi.AutoConfigurationCustomizerProvider;

/** Found by OpenTelemetry's Java agent, and by the SDK's autoconfiguration. Not for applications. */
public final class DwellExtension implements AutoConfigurationCustomizerProvider {
    @Override
    public void customize(AutoConfigurationCustomizer customizer) {
        DwellOpenTelemetry.followContexts();
        customizer
                .addResourceCustomizer((resource, config) -> {
                    RequestSpanProcessor.tellService(resource);
                    return resource;
                })
                .addSamplerCustomizer((sampler, config) -> new RecordingSampler(sampler))
                .addTracerProviderCustomizer((builder, config) -> DwellOpenTelemetry.install(builder));
    }

    /** Last, so that it wraps the sampler that other extensions chose. */
    @Override
    public int order() {
        return Integer.MAX_VALUE;
    }
}
