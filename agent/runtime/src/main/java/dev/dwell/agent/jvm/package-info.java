/** The agent's dealings with the JVM that it lives in: threads, temporary files and internal packages. */
@NullMarked
package dev.dwell.agent.jvm;

import org.jspecify.annotations.NullMarked;
