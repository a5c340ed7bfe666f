/** Statements and connections of R2DBC drivers and pools. */
@NullMarked
package dev.dwell.agent.hook.r2dbc;

import org.jspecify.annotations.NullMarked;
