/** Stacks as the agent keeps them and writes them into a batch. */
@NullMarked
package dev.dwell.agent.stack;

import org.jspecify.annotations.NullMarked;
