/** The agent's settings. This runs before {@code main}, so it avoids lambdas and regular expressions, whose first use is slow. */
@NullMarked
package dev.dwell.agent.config;

import org.jspecify.annotations.NullMarked;
