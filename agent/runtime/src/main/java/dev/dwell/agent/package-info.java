/** The agent's wiring: its entry point, and the loop that makes batches. */
@NullMarked
package dev.dwell.agent;

import org.jspecify.annotations.NullMarked;
