/** Benchmarks of ingest, storage and queries, on the embedded store and on ClickHouse. */
@NullMarked
package dev.dwell.bench.server;

import org.jspecify.annotations.NullMarked;
