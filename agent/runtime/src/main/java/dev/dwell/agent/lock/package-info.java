/** Times the waits for locks that async-profiler cannot see: those of virtual threads, and those for a {@code StampedLock}. */
@NullMarked
package dev.dwell.agent.lock;

import org.jspecify.annotations.NullMarked;
