-- $engine is MergeTree or its replicated form; $replacing likewise. Each table's TTL is set apart, from --retention.

-- Written last: a batch's other rows count only if their `write` is the least of its rows here.
-- The four last columns are Batch messages that each hold one part of it.
CREATE TABLE IF NOT EXISTS batches (
    service LowCardinality(String), instance String CODEC(ZSTD), sequence UInt64 CODEC(ZSTD), write Int64,
    labels String CODEC(ZSTD), start_ms Int64 CODEC(Delta, ZSTD), end_ms Int64 CODEC(Delta, ZSTD),
    request_count Int64 CODEC(ZSTD), slow_count Int64 CODEC(ZSTD), slow_from_ms Int64 CODEC(Delta, ZSTD),
    status String CODEC(ZSTD), requests String CODEC(ZSTD), resources String CODEC(ZSTD), slow String CODEC(ZSTD)
) ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms)
SETTINGS ttl_only_drop_parts = 1, index_granularity = 1024;

-- One row for each profile of each batch: its total and its provenance.
CREATE TABLE IF NOT EXISTS tallies (
    service LowCardinality(String), write Int64, series LowCardinality(String), account LowCardinality(String),
    labels LowCardinality(String), start_ms Int64 CODEC(Delta, ZSTD), end_ms Int64 CODEC(Delta, ZSTD),
    weight Int64 CODEC(ZSTD), duration Int64 CODEC(ZSTD), process_cpu Int64 CODEC(ZSTD), covered_cpu Int64 CODEC(ZSTD),
    judged_weight Int64 CODEC(ZSTD), biased_weight Int64 CODEC(ZSTD)
) ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms)
SETTINGS ttl_only_drop_parts = 1;

-- trace is a hash of the trace id, or 0. Within a minute, rows are kept in their batches, where `write`, labels and threads repeat.
-- A stack's hash compresses only by repeating within a block, so blocks are large.
CREATE TABLE IF NOT EXISTS samples (
    service LowCardinality(String), series LowCardinality(String), write Int64 CODEC(ZSTD),
    time_ms Int64 CODEC(Delta, ZSTD), stack Int64 CODEC(ZSTD(3)), weight Int64 CODEC(T64, ZSTD), events Int64 CODEC(ZSTD),
    thread LowCardinality(String) CODEC(ZSTD), state LowCardinality(String) CODEC(ZSTD),
    class LowCardinality(String) CODEC(ZSTD), request LowCardinality(String) CODEC(ZSTD),
    labels LowCardinality(String) CODEC(ZSTD), trace Int64 CODEC(ZSTD),
    INDEX by_trace trace TYPE bloom_filter GRANULARITY 4
) ENGINE = $engine PARTITION BY intDiv(time_ms, 86400000) ORDER BY (service, series, intDiv(time_ms, 60000), write, time_ms)
SETTINGS ttl_only_drop_parts = 1, min_compress_block_size = 524288;

-- A stack's frames, root first, and each frame's name, by hash. Both are written again on each day that they are in use.
CREATE TABLE IF NOT EXISTS stacks (
    service LowCardinality(String), hash Int64, frames Array(Int64) CODEC(ZSTD), used_ms Int64 CODEC(ZSTD)
) ENGINE = $replacing ORDER BY (service, hash)
SETTINGS index_granularity = 256;

CREATE TABLE IF NOT EXISTS frames (
    hash Int64, name String CODEC(ZSTD), line Int32, kind LowCardinality(String), used_ms Int64 CODEC(ZSTD)
) ENGINE = $replacing ORDER BY hash
SETTINGS index_granularity = 256;

-- One row for each fragment of a slow request, to find it by.
CREATE TABLE IF NOT EXISTS slow_requests (
    service LowCardinality(String), instance String CODEC(ZSTD), id String CODEC(ZSTD), name LowCardinality(String),
    trace String CODEC(ZSTD), labels String CODEC(ZSTD), start_ms Int64 CODEC(ZSTD), end_ms Int64 CODEC(Delta, ZSTD),
    INDEX by_trace trace TYPE bloom_filter GRANULARITY 1, INDEX by_id id TYPE bloom_filter GRANULARITY 1
) ENGINE = $engine PARTITION BY intDiv(end_ms, 86400000) ORDER BY (service, end_ms)
SETTINGS ttl_only_drop_parts = 1;
