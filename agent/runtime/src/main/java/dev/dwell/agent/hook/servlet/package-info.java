/** Requests of any servlet container, {@code javax} or {@code jakarta}. */
@NullMarked
package dev.dwell.agent.hook.servlet;

import org.jspecify.annotations.NullMarked;
