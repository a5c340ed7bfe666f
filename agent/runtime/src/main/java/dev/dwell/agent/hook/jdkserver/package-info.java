/** Requests of the JDK's own HTTP server. */
@NullMarked
package dev.dwell.agent.hook.jdkserver;

import org.jspecify.annotations.NullMarked;
