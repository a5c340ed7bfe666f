package dev.dwell.clickhouse;

import dev.dwell.server.store.Table;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A table of the schema.
 *
 * @param local the table that holds one server's rows
 * @param ageColumn ages its rows
 * @param shardKey spreads them over shards
 */
record ClickHouseTable(String local, String ageColumn, String shardKey) {
    static final String ROLLUP = "rollup_";
    static final ClickHouseTable FRAMES = new ClickHouseTable("frames", "used_ms", "hash");
    static final ClickHouseTable STACKS = new ClickHouseTable("stacks", "used_ms", "hash");
    static final ClickHouseTable SAMPLES = new ClickHouseTable("samples", "time_ms", "write");

    /** Those that are written, in that order. Rollups have each again, with {@link #ROLLUP} before its name. */
    static final List<ClickHouseTable> ALL = Stream.concat(
                    Stream.of(FRAMES, STACKS, SAMPLES),
                    Arrays.stream(Table.values()).map(ClickHouseTable::of))
            .toList();

    /** Those that only an older version writes. */
    static final List<ClickHouseTable> OLD = List.of(
            new ClickHouseTable("tallies", "end_ms", "write"),
            new ClickHouseTable("slow_requests", "end_ms", "cityHash64(id)"),
            new ClickHouseTable("batches", "end_ms", "write"));

    /** A rollup's intervals share their sequence, and so go to one shard in one insert. */
    static ClickHouseTable of(Table table) {
        return new ClickHouseTable(table.sqlName(), "end_ms", table == Table.INTERVALS ? "sequence" : "write");
    }

    String ttl(Duration retention) {
        // A dictionary entry is refreshed daily, and must outlive samples of that day, which may be dated a day ahead.
        long seconds =
                retention.plusDays(equals(FRAMES) || equals(STACKS) ? 3 : 0).toSeconds();
        return "toDateTime(intDiv(" + ageColumn + ", 1000)) + toIntervalSecond(" + seconds + ")";
    }
}
