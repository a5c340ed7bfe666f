/** Tells Dwell where requests begin and end. Start at {@link dev.dwell.api.Dwell}. */
@NullMarked
package dev.dwell.api;

import org.jspecify.annotations.NullMarked;
