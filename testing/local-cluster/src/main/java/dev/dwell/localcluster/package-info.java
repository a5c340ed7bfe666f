/** Starts real Kafka and ClickHouse processes on loopback, for the tests and for {@code scripts/local-cluster}. */
@NullMarked
package dev.dwell.localcluster;

import org.jspecify.annotations.NullMarked;
