/** Thread pools and event loops: their names, how busy they are, and what waits for them. */
@NullMarked
package dev.dwell.agent.pool;

import org.jspecify.annotations.NullMarked;
