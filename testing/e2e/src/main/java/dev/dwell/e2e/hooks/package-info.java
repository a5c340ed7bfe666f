/** Programs that use Dwell's API inside requests that a hook found. */
@NullMarked
package dev.dwell.e2e.hooks;

import org.jspecify.annotations.NullMarked;
