/** How the API and the OpenTelemetry bridge reach the agent. Not for applications: it may change in any release. */
@NullMarked
package dev.dwell.api.internal;

import org.jspecify.annotations.NullMarked;
