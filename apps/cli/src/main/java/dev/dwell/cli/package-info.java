/** The dwell command: its list of subcommands, its exit statuses, and how it reports errors. */
@NullMarked
package dev.dwell.cli;

import org.jspecify.annotations.NullMarked;
