/** What a JVM's memory holds and whether it keeps growing: trends of readings, and the sites of what stays alive. */
@NullMarked
package dev.dwell.core.memory;

import org.jspecify.annotations.NullMarked;
