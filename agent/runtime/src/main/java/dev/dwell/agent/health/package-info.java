/** What the agent says about itself: log lines, notes on results, drops and latencies. */
@NullMarked
package dev.dwell.agent.health;

import org.jspecify.annotations.NullMarked;
