/** The only part of the agent on the application's class path: it loads the rest in private. */
@NullMarked
package dev.dwell.agent.boot;

import org.jspecify.annotations.NullMarked;
