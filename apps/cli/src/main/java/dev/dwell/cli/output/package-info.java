/** How results reach people: the terminal, aligned tables, and files that are never half-written. */
@NullMarked
package dev.dwell.cli.output;

import org.jspecify.annotations.NullMarked;
