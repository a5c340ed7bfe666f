/** OpenTelemetry's profiles signal, as of opentelemetry-proto 1.10. */
@NullMarked
package dev.dwell.formats.otlp;

import org.jspecify.annotations.NullMarked;
