/** The statements and remote calls that requests make, as the agent timed them, and the words for them. */
@NullMarked
package dev.dwell.core.call;

import org.jspecify.annotations.NullMarked;
