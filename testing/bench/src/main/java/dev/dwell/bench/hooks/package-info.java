/** What the hooks cost an application, beside OpenTelemetry's agent. */
@NullMarked
package dev.dwell.bench.hooks;

import org.jspecify.annotations.NullMarked;
