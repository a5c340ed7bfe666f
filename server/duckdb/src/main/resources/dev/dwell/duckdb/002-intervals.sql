-- These take the place of batches, tallies and slow_requests, whose rows are copied into them.
-- write ties a row to its interval.

-- One row for each profile of each interval: its total and its provenance.
CREATE TABLE IF NOT EXISTS profiles (
    service VARCHAR, instance VARCHAR, write BIGINT, start_ms BIGINT, end_ms BIGINT, start_nanos BIGINT, end_nanos BIGINT,
    type VARCHAR, unit VARCHAR, event VARCHAR, sampler VARCHAR, biased BIGINT, scale BIGINT, engines VARCHAR[], weight BIGINT,
    duration BIGINT, process_cpu BIGINT, covered_cpu BIGINT, judged_weight BIGINT, biased_weight BIGINT);

-- type is a profile's, or empty for the whole interval. Where dropped is not 0, the message has 1 in its place.
CREATE TABLE IF NOT EXISTS notes (
    service VARCHAR, instance VARCHAR, write BIGINT, start_ms BIGINT, end_ms BIGINT, start_nanos BIGINT, end_nanos BIGINT,
    type VARCHAR, code VARCHAR, message VARCHAR, dropped BIGINT);

-- One row for each endpoint of each interval.
CREATE TABLE IF NOT EXISTS requests (
    service VARCHAR, instance VARCHAR, write BIGINT, start_ms BIGINT, end_ms BIGINT, start_nanos BIGINT, end_nanos BIGINT,
    request VARCHAR, requests BIGINT, slow BIGINT, has_errors BIGINT, errors BIGINT, total_nanos BIGINT, max_nanos BIGINT,
    latency_nanos BIGINT[], latency_counts BIGINT[]);

-- One row for each call of each endpoint of each interval.
CREATE TABLE IF NOT EXISTS calls (
    service VARCHAR, instance VARCHAR, write BIGINT, start_ms BIGINT, end_ms BIGINT, start_nanos BIGINT, end_nanos BIGINT,
    request VARCHAR, kind VARCHAR, name VARCHAR, calls BIGINT, total_nanos BIGINT, max_nanos BIGINT, errors BIGINT,
    caller VARCHAR, requests BIGINT, row_lock_nanos BIGINT, row_lock_holder VARCHAR);

-- names is a hash of the lists of texts, which seldom change.
CREATE TABLE IF NOT EXISTS readings (
    service VARCHAR, instance VARCHAR, write BIGINT, start_ms BIGINT, end_ms BIGINT, start_nanos BIGINT, end_nanos BIGINT,
    until_nanos BIGINT, duration BIGINT, names BIGINT, amount_names VARCHAR[], amounts DOUBLE[], level_names VARCHAR[],
    levels DOUBLE[], unavailable_names VARCHAR[], unavailable_reasons VARCHAR[]);

-- What an agent said of itself in each interval.
CREATE TABLE IF NOT EXISTS agents (
    service VARCHAR, instance VARCHAR, write BIGINT, start_ms BIGINT, end_ms BIGINT, start_nanos BIGINT, end_nanos BIGINT,
    host VARCHAR, pod VARCHAR, container VARCHAR, pid BIGINT, started_ms BIGINT, version VARCHAR, java_version VARCHAR,
    engine VARCHAR, cpu_interval_nanos BIGINT, dropped_names VARCHAR[], dropped BIGINT[], metric_names VARCHAR[],
    metrics DOUBLE[], note_codes VARCHAR[], note_messages VARCHAR[], hook_source VARCHAR, hooks_enabled VARCHAR[],
    hooks_found VARCHAR[], hooks_failed VARCHAR[]);

-- One row for each fragment of a slow request. summary is JSON, and version a hash of the rules that made it.
CREATE TABLE IF NOT EXISTS slow_summaries (
    service VARCHAR, instance VARCHAR, write BIGINT, start_ms BIGINT, end_ms BIGINT, start_nanos BIGINT, end_nanos BIGINT,
    id VARCHAR, name VARCHAR, trace VARCHAR, tail BIGINT, label_keys VARCHAR[], label_values VARCHAR[], begin_ms BIGINT,
    until_ms BIGINT, version BIGINT, summary VARCHAR USING COMPRESSION zstd);

-- stacks is a Batch with only the fragments of slow requests and the blocks of event loops. In a rollup, sequence is its
-- version, and batches counts the raw intervals that the row stands for.
CREATE TABLE IF NOT EXISTS intervals (
    service VARCHAR, instance VARCHAR, write BIGINT, start_ms BIGINT, end_ms BIGINT, start_nanos BIGINT, end_nanos BIGINT,
    sequence BIGINT, samples_write BIGINT, batches BIGINT, label_keys VARCHAR[], label_values VARCHAR[],
    app_packages VARCHAR[], types VARCHAR[], type_requests BIGINT[], recorded_requests BIGINT, loop_blocks BIGINT,
    stacks BLOB USING COMPRESSION zstd);

-- The functions that the queries which both stores share use, by ClickHouse's names.
CREATE MACRO IF NOT EXISTS has(items, item) AS list_contains(items, item);
CREATE MACRO IF NOT EXISTS indexOf(items, item) AS list_position(items, item);
CREATE MACRO IF NOT EXISTS intDiv(dividend, divisor) AS dividend // divisor;
CREATE MACRO IF NOT EXISTS total(amount) AS sum(amount)::BIGINT;
