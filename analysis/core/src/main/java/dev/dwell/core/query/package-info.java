/** The one set of options that the CLI and the HTTP API both pass to an analysis, and the filters that they stand for. */
@NullMarked
package dev.dwell.core.query;

import org.jspecify.annotations.NullMarked;
