/** The commands that run a server: {@code server} and {@code view}. */
@NullMarked
package dev.dwell.cli.server;

import org.jspecify.annotations.NullMarked;
