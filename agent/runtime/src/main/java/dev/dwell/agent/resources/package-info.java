/** What the process, its JVM and its machine used in each interval. */
@NullMarked
package dev.dwell.agent.resources;

import org.jspecify.annotations.NullMarked;
