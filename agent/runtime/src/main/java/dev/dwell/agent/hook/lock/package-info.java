/** Waits for a {@code StampedLock}, on any thread. */
@NullMarked
package dev.dwell.agent.hook.lock;

import org.jspecify.annotations.NullMarked;
