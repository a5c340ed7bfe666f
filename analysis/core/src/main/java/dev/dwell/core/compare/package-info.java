/** Tells a change from noise: diffs between two profiles, and the gate over two sets of JVM runs. */
@NullMarked
package dev.dwell.core.compare;

import org.jspecify.annotations.NullMarked;
