/** Programs with known behaviour, for the agent to profile. Those that run until told stop when standard input closes. */
@NullMarked
package dev.dwell.e2e.agent;

import org.jspecify.annotations.NullMarked;
