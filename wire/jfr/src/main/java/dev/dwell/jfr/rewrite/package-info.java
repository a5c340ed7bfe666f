/** Writes chunks again with only the allowed events, and only the constants that those events use. */
@NullMarked
package dev.dwell.jfr.rewrite;

import org.jspecify.annotations.NullMarked;
