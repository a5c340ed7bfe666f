/** The time that a request waits for one of its server's threads. */
@NullMarked
package dev.dwell.agent.hook.serverqueue;

import org.jspecify.annotations.NullMarked;
