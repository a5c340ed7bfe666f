/** Thread dumps: alike threads together, who blocks whom, deadlocks, and threads that do not move. */
@NullMarked
package dev.dwell.core.threads;

import org.jspecify.annotations.NullMarked;
