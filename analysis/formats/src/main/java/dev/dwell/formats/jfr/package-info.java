/** Turns JFR from the JDK, async-profiler, Datadog and Pyroscope into profiles, chunk by chunk and in parallel. */
@NullMarked
package dev.dwell.formats.jfr;

import org.jspecify.annotations.NullMarked;
