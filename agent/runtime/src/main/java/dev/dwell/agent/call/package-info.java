/** The calls that requests make: their names without literals, their times, and their sums for each endpoint. */
@NullMarked
package dev.dwell.agent.call;

import org.jspecify.annotations.NullMarked;
