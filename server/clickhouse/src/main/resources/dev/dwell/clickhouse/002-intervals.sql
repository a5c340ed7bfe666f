-- These take the place of batches, tallies and slow_requests, whose rows are copied into them.
-- intervals is written last. Another row counts only if its write is the least of its interval's rows there, and a sample
-- only if its write is that row's samples_write.

-- One row for each profile of each interval: its total and its provenance.
CREATE TABLE IF NOT EXISTS profiles (
    service LowCardinality(String), instance LowCardinality(String), write Int64 CODEC(ZSTD),
    start_ms Int64 CODEC(Delta, ZSTD), end_ms Int64 CODEC(Delta, ZSTD), start_nanos Int64 CODEC(Delta, ZSTD),
    end_nanos Int64 CODEC(Delta, ZSTD),
    type LowCardinality(String), unit LowCardinality(String), event LowCardinality(String), sampler LowCardinality(String),
    biased Int64 CODEC(ZSTD), scale Int64 CODEC(ZSTD), engines Array(LowCardinality(String)) CODEC(ZSTD),
    weight Int64 CODEC(ZSTD), duration Int64 CODEC(ZSTD), process_cpu Int64 CODEC(ZSTD), covered_cpu Int64 CODEC(ZSTD),
    judged_weight Int64 CODEC(ZSTD), biased_weight Int64 CODEC(ZSTD), INDEX by_start start_ms TYPE minmax GRANULARITY 1
) ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms)
SETTINGS ttl_only_drop_parts = 1;

-- type is a profile's, or empty for the whole interval. Where dropped is not 0, the message has 1 in its place.
CREATE TABLE IF NOT EXISTS notes (
    service LowCardinality(String), instance LowCardinality(String), write Int64 CODEC(ZSTD),
    start_ms Int64 CODEC(Delta, ZSTD), end_ms Int64 CODEC(Delta, ZSTD), start_nanos Int64 CODEC(Delta, ZSTD),
    end_nanos Int64 CODEC(Delta, ZSTD),
    type LowCardinality(String), code LowCardinality(String), message String CODEC(ZSTD), dropped Int64 CODEC(ZSTD),
    INDEX by_start start_ms TYPE minmax GRANULARITY 1
) ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms)
SETTINGS ttl_only_drop_parts = 1;

-- One row for each endpoint of each interval.
CREATE TABLE IF NOT EXISTS requests (
    service LowCardinality(String), instance LowCardinality(String), write Int64 CODEC(ZSTD),
    start_ms Int64 CODEC(Delta, ZSTD), end_ms Int64 CODEC(Delta, ZSTD), start_nanos Int64 CODEC(Delta, ZSTD),
    end_nanos Int64 CODEC(Delta, ZSTD),
    request LowCardinality(String), requests Int64 CODEC(ZSTD), slow Int64 CODEC(ZSTD), has_errors Int64 CODEC(ZSTD),
    errors Int64 CODEC(ZSTD), total_nanos Int64 CODEC(ZSTD), max_nanos Int64 CODEC(ZSTD),
    latency_nanos Array(Int64) CODEC(ZSTD), latency_counts Array(Int64) CODEC(ZSTD),
    INDEX by_start start_ms TYPE minmax GRANULARITY 1
) ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms)
SETTINGS ttl_only_drop_parts = 1;

-- One row for each call of each endpoint of each interval.
CREATE TABLE IF NOT EXISTS calls (
    service LowCardinality(String), instance LowCardinality(String), write Int64 CODEC(ZSTD),
    start_ms Int64 CODEC(Delta, ZSTD), end_ms Int64 CODEC(Delta, ZSTD), start_nanos Int64 CODEC(Delta, ZSTD),
    end_nanos Int64 CODEC(Delta, ZSTD),
    request LowCardinality(String), kind LowCardinality(String), name LowCardinality(String), calls Int64 CODEC(ZSTD),
    total_nanos Int64 CODEC(ZSTD), max_nanos Int64 CODEC(ZSTD), errors Int64 CODEC(ZSTD), caller LowCardinality(String),
    requests Int64 CODEC(ZSTD), row_lock_nanos Int64 CODEC(ZSTD), row_lock_holder LowCardinality(String),
    INDEX by_start start_ms TYPE minmax GRANULARITY 1
) ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms)
SETTINGS ttl_only_drop_parts = 1;

-- names is a hash of the lists of texts, which seldom change.
CREATE TABLE IF NOT EXISTS readings (
    service LowCardinality(String), instance LowCardinality(String), write Int64 CODEC(ZSTD),
    start_ms Int64 CODEC(Delta, ZSTD), end_ms Int64 CODEC(Delta, ZSTD), start_nanos Int64 CODEC(Delta, ZSTD),
    end_nanos Int64 CODEC(Delta, ZSTD),
    until_nanos Int64 CODEC(Delta, ZSTD), duration Int64 CODEC(ZSTD), names Int64 CODEC(ZSTD),
    amount_names Array(LowCardinality(String)) CODEC(ZSTD), amounts Array(Float64) CODEC(ZSTD),
    level_names Array(LowCardinality(String)) CODEC(ZSTD), levels Array(Float64) CODEC(ZSTD),
    unavailable_names Array(LowCardinality(String)) CODEC(ZSTD), unavailable_reasons Array(LowCardinality(String)) CODEC(ZSTD),
    INDEX by_start start_ms TYPE minmax GRANULARITY 1
) ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms)
SETTINGS ttl_only_drop_parts = 1, index_granularity = 1024;

-- What an agent said of itself in each interval.
CREATE TABLE IF NOT EXISTS agents (
    service LowCardinality(String), instance LowCardinality(String), write Int64 CODEC(ZSTD),
    start_ms Int64 CODEC(Delta, ZSTD), end_ms Int64 CODEC(Delta, ZSTD), start_nanos Int64 CODEC(Delta, ZSTD),
    end_nanos Int64 CODEC(Delta, ZSTD),
    host LowCardinality(String), pod LowCardinality(String), container LowCardinality(String), pid Int64 CODEC(ZSTD),
    started_ms Int64 CODEC(ZSTD), version LowCardinality(String), java_version LowCardinality(String),
    engine LowCardinality(String), cpu_interval_nanos Int64 CODEC(ZSTD),
    dropped_names Array(LowCardinality(String)) CODEC(ZSTD), dropped Array(Int64) CODEC(ZSTD),
    metric_names Array(LowCardinality(String)) CODEC(ZSTD), metrics Array(Float64) CODEC(ZSTD),
    note_codes Array(LowCardinality(String)) CODEC(ZSTD), note_messages Array(String) CODEC(ZSTD),
    hook_source LowCardinality(String), hooks_enabled Array(LowCardinality(String)) CODEC(ZSTD),
    hooks_found Array(LowCardinality(String)) CODEC(ZSTD), hooks_failed Array(LowCardinality(String)) CODEC(ZSTD),
    INDEX by_start start_ms TYPE minmax GRANULARITY 1
) ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms)
SETTINGS ttl_only_drop_parts = 1, index_granularity = 1024;

-- One row for each fragment of a slow request. summary is JSON, and version a hash of the rules that made it.
CREATE TABLE IF NOT EXISTS slow_summaries (
    service LowCardinality(String), instance LowCardinality(String), write Int64 CODEC(ZSTD),
    start_ms Int64 CODEC(Delta, ZSTD), end_ms Int64 CODEC(Delta, ZSTD), start_nanos Int64 CODEC(Delta, ZSTD),
    end_nanos Int64 CODEC(Delta, ZSTD),
    id String CODEC(ZSTD), name LowCardinality(String), trace String CODEC(ZSTD), tail Int64 CODEC(ZSTD),
    label_keys Array(LowCardinality(String)) CODEC(ZSTD), label_values Array(String) CODEC(ZSTD), begin_ms Int64 CODEC(ZSTD),
    until_ms Int64 CODEC(ZSTD), version Int64 CODEC(ZSTD), summary String CODEC(ZSTD),
    INDEX by_trace trace TYPE bloom_filter GRANULARITY 1, INDEX by_id id TYPE bloom_filter GRANULARITY 1,
    INDEX by_start start_ms TYPE minmax GRANULARITY 1
) ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms)
SETTINGS ttl_only_drop_parts = 1, index_granularity = 1024;

-- stacks is a Batch with only the fragments of slow requests and the blocks of event loops. In a rollup, sequence is its
-- version, and batches counts the raw intervals that the row stands for.
CREATE TABLE IF NOT EXISTS intervals (
    service LowCardinality(String), instance LowCardinality(String), write Int64 CODEC(ZSTD),
    start_ms Int64 CODEC(Delta, ZSTD), end_ms Int64 CODEC(Delta, ZSTD), start_nanos Int64 CODEC(Delta, ZSTD),
    end_nanos Int64 CODEC(Delta, ZSTD),
    sequence Int64 CODEC(ZSTD), samples_write Int64 CODEC(ZSTD), batches Int64 CODEC(ZSTD),
    label_keys Array(LowCardinality(String)) CODEC(ZSTD), label_values Array(LowCardinality(String)) CODEC(ZSTD),
    app_packages Array(LowCardinality(String)) CODEC(ZSTD), types Array(LowCardinality(String)) CODEC(ZSTD),
    type_requests Array(Int64) CODEC(ZSTD), recorded_requests Int64 CODEC(ZSTD), loop_blocks Int64 CODEC(ZSTD),
    stacks String CODEC(ZSTD), INDEX by_start start_ms TYPE minmax GRANULARITY 1
) ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms)
SETTINGS ttl_only_drop_parts = 1, index_granularity = 1024;

-- Rollups have the same tables again, with a TTL of their own.
CREATE TABLE IF NOT EXISTS rollup_profiles AS profiles
ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms) SETTINGS ttl_only_drop_parts = 1;
CREATE TABLE IF NOT EXISTS rollup_notes AS notes
ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms) SETTINGS ttl_only_drop_parts = 1;
CREATE TABLE IF NOT EXISTS rollup_requests AS requests
ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms) SETTINGS ttl_only_drop_parts = 1;
CREATE TABLE IF NOT EXISTS rollup_calls AS calls
ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms) SETTINGS ttl_only_drop_parts = 1;
CREATE TABLE IF NOT EXISTS rollup_readings AS readings
ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms) SETTINGS ttl_only_drop_parts = 1;
CREATE TABLE IF NOT EXISTS rollup_agents AS agents
ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms) SETTINGS ttl_only_drop_parts = 1;
CREATE TABLE IF NOT EXISTS rollup_slow_summaries AS slow_summaries
ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms) SETTINGS ttl_only_drop_parts = 1;
CREATE TABLE IF NOT EXISTS rollup_intervals AS intervals
ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms) SETTINGS ttl_only_drop_parts = 1;
CREATE TABLE IF NOT EXISTS rollup_samples AS samples
ENGINE = $engine PARTITION BY intDiv(time_ms, 86400000) ORDER BY (service, series, time_ms, write, stack)
SETTINGS ttl_only_drop_parts = 1, min_compress_block_size = 524288;
CREATE TABLE IF NOT EXISTS rollup_stacks AS stacks ENGINE = $replacing ORDER BY (service, hash) SETTINGS index_granularity = 256;
CREATE TABLE IF NOT EXISTS rollup_frames AS frames ENGINE = $replacing ORDER BY hash SETTINGS index_granularity = 256;
