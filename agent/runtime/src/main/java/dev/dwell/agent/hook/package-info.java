/** Weaves calls to the agent into frameworks' methods. Each framework has a package below, and a line in {@link dev.dwell.agent.hook.HookKind}. */
@NullMarked
package dev.dwell.agent.hook;

import org.jspecify.annotations.NullMarked;
