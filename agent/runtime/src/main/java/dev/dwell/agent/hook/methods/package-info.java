/** The methods that the user names as requests. */
@NullMarked
package dev.dwell.agent.hook.methods;

import org.jspecify.annotations.NullMarked;
