/** Virtual threads: which carrier runs which, and their waits for locks. */
@NullMarked
package dev.dwell.agent.hook.virtual;

import org.jspecify.annotations.NullMarked;
