/** Runs two commands in turns under the agent, until it is known which costs less. */
@NullMarked
package dev.dwell.cli.prove;

import org.jspecify.annotations.NullMarked;
