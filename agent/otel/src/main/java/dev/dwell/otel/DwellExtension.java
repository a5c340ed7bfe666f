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
                    if (isAgentLoaded()) {
                        RequestSpanProcessor.tellService(resource);
                    }
                    return resource;
                })
                .addSamplerCustomizer((sampler, config) -> new RecordingSampler(sampler))
                .addTracerProviderCustomizer((builder, config) -> DwellOpenTelemetry.install(builder));
    }

    /** OpenTelemetry's agent may come first. The API looks for Dwell's only once, so it must not be used before that is there. */
    private static boolean isAgentLoaded() {
        return ClassLoader.getSystemResource("dev/dwell/agent/boot/DwellAgent.class") != null;
    }

    /** Last, so that it wraps the sampler that other extensions chose. */
    @Override
    public int order() {
        return Integer.MAX_VALUE;
    }
}
