/** The fleet's transport: ingest nodes write batches to Kafka, and workers move them from there into a store. */
@NullMarked
package dev.dwell.kafka;

import org.jspecify.annotations.NullMarked;
