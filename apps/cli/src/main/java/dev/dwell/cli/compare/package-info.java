/** The commands that compare runs: diff and gate. */
@NullMarked
package dev.dwell.cli.compare;

import org.jspecify.annotations.NullMarked;
