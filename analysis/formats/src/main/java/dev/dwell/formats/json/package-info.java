/** Writes results as JSON, the same for the CLI and the HTTP API. */
@NullMarked
package dev.dwell.formats.json;

import org.jspecify.annotations.NullMarked;
