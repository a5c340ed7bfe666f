/** How often the gate is right about real JVM runs, and the gate around JMH and JUnit. */
@NullMarked
package dev.dwell.bench.gate;

import org.jspecify.annotations.NullMarked;
