/** The callers of {@code System.gc}. */
@NullMarked
package dev.dwell.agent.hook.gc;

import org.jspecify.annotations.NullMarked;
