/** Fleet mode: the roles of a node on Kafka and ClickHouse. */
@NullMarked
package dev.dwell.cluster;

import org.jspecify.annotations.NullMarked;
