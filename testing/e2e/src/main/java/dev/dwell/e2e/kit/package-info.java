/** Starts the packaged product and the programs that it profiles, for tests and benchmarks. */
@NullMarked
package dev.dwell.e2e.kit;

import org.jspecify.annotations.NullMarked;
