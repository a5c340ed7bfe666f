/** Collapsed stacks: one line for each stack, its frames joined by semicolons, then its weight. */
@NullMarked
package dev.dwell.formats.collapsed;

import org.jspecify.annotations.NullMarked;
