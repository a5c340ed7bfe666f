/** Answers the API's questions: selects from a store, and calls the analyses that the CLI calls on files. */
@NullMarked
package dev.dwell.server.query;

import org.jspecify.annotations.NullMarked;
