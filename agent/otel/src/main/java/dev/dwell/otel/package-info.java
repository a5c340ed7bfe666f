/** Makes OpenTelemetry's local root spans Dwell requests. Only {@link dev.dwell.otel.DwellOpenTelemetry} is public API. */
@NullMarked
package dev.dwell.otel;

import org.jspecify.annotations.NullMarked;
