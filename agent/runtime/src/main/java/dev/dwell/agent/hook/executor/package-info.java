/** Hand-overs to the JDK's thread pools. */
@NullMarked
package dev.dwell.agent.hook.executor;

import org.jspecify.annotations.NullMarked;
