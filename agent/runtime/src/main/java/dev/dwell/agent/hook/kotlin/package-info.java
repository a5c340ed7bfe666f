/** Kotlin's coroutines, and Ktor's routes. */
@NullMarked
package dev.dwell.agent.hook.kotlin;

import org.jspecify.annotations.NullMarked;
