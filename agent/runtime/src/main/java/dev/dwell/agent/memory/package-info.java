/** Where the JVM's memory is, what its collections leave, and when to sample for a leak. */
@NullMarked
package dev.dwell.agent.memory;

import org.jspecify.annotations.NullMarked;
