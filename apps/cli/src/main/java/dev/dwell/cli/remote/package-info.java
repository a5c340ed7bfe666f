/** Talks to a Dwell server's HTTP API. */
@NullMarked
package dev.dwell.cli.remote;

import org.jspecify.annotations.NullMarked;
