/** Turns a question into its answer, given a source. The command line and the HTTP API are thin adapters over it. */
@NullMarked
package dev.dwell.core.answer;

import org.jspecify.annotations.NullMarked;
