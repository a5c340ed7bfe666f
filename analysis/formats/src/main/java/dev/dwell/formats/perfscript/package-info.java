/** The text that {@code perf script} prints. */
@NullMarked
package dev.dwell.formats.perfscript;

import org.jspecify.annotations.NullMarked;
