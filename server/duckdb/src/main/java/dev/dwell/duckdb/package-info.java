/** The embedded store: a folder of DuckDB files, each with the batches that arrived in one window and its own dictionaries, so that deleting a file frees all that its data took. */
@NullMarked
package dev.dwell.duckdb;

import org.jspecify.annotations.NullMarked;
