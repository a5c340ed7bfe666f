/** The fleet's store. ClickHouse has no transactions, so each attempt to store a batch marks its rows with a random number and records that number last. Queries count one recorded attempt for each batch, however many were made. */
@NullMarked
package dev.dwell.clickhouse;

import org.jspecify.annotations.NullMarked;
