/** Utilization, saturation and errors of each resource, from measures of a process and its machine. */
@NullMarked
package dev.dwell.core.resources;

import org.jspecify.annotations.NullMarked;
