/** How often leaks are found. */
@NullMarked
package dev.dwell.bench.memory;

import org.jspecify.annotations.NullMarked;
