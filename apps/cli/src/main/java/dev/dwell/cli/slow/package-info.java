/** The command that lists and explains slow requests. */
@NullMarked
package dev.dwell.cli.slow;

import org.jspecify.annotations.NullMarked;
