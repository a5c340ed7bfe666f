/** The watchdog: it takes snapshots of running requests, within a budget, and keeps those of the slow ones. */
@NullMarked
package dev.dwell.agent.slow;

import org.jspecify.annotations.NullMarked;
