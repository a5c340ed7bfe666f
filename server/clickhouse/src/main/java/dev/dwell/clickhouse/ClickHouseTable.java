package dev.dwell.clickhouse;

import java.time.Duration;
import java.util.Locale;

/** The tables of the schema, each with the column that ages its rows and the key that spreads them over shards. */
enum ClickHouseTable {
    FRAMES("used_ms", "hash"),
    STACKS("used_ms", "hash"),
    SAMPLES("time_ms", "write"),
    TALLIES("end_ms", "write"),
    SLOW_REQUESTS("end_ms", "cityHash64(id)"),
    BATCHES("end_ms", "write");

    private final String ageColumn;
    private final String shardKey;

    ClickHouseTable(String ageColumn, String shardKey) {
        this.ageColumn = ageColumn;
        this.shardKey = shardKey;
    }

    /** The table that holds one server's rows. */
    String local() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The table to read and write: in a cluster, the one that stands for every shard's. */
    String name(ClickHouseSettings settings) {
        return settings.cluster().isEmpty() ? local() : local() + "_all";
    }

    String shardKey() {
        return shardKey;
    }

    String ttl(Duration retention) {
        // A dictionary entry is refreshed daily, and must outlive samples of that day, which may be dated a day ahead.
        long seconds =
                retention.plusDays(this == FRAMES || this == STACKS ? 3 : 0).toSeconds();
        return "toDateTime(intDiv(" + ageColumn + ", 1000)) + toIntervalSecond(" + seconds + ")";
    }
}
