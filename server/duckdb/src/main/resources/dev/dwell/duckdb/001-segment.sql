-- One row for each batch. The four blobs are Batch messages that each hold one part of it.
CREATE TABLE IF NOT EXISTS batches (
    service VARCHAR, instance VARCHAR, sequence BIGINT, labels VARCHAR, start_ms BIGINT, end_ms BIGINT,
    request_count BIGINT, slow_count BIGINT, slow_from_ms BIGINT,
    status BLOB USING COMPRESSION zstd, requests BLOB USING COMPRESSION zstd,
    resources BLOB USING COMPRESSION zstd, slow BLOB USING COMPRESSION zstd);

-- One row for each profile of each batch: its total and its provenance.
CREATE TABLE IF NOT EXISTS tallies (
    service VARCHAR, series VARCHAR, account VARCHAR, labels VARCHAR, start_ms BIGINT, end_ms BIGINT,
    weight BIGINT, duration BIGINT, process_cpu BIGINT, covered_cpu BIGINT, judged_weight BIGINT, biased_weight BIGINT);

-- series is a hash of the service and the series, and trace one of the trace id, or 0.
-- The INTEGER columns are ids in the service's dictionary.
CREATE TABLE IF NOT EXISTS samples (
    series BIGINT, time_ms BIGINT, stack INTEGER, weight BIGINT, events BIGINT,
    thread INTEGER, state INTEGER, class INTEGER, request INTEGER, labels INTEGER, trace BIGINT);

-- Samples arrive here, a profile to a row, which is many times cheaper to append than a sample to a row. From time to time
-- they are moved into samples in the order of series and time, in which they take half the space and a query skips other series.
CREATE TABLE IF NOT EXISTS arrivals (
    series BIGINT, time_ms BIGINT[], stack INTEGER[], weight BIGINT[], events BIGINT[],
    thread INTEGER[], state INTEGER[], class INTEGER[], request INTEGER[], labels INTEGER[], trace BIGINT[]);

CREATE VIEW IF NOT EXISTS arrived_samples AS SELECT series, unnest(COLUMNS(* EXCLUDE series)) FROM arrivals;

-- What each commit added to a service's dictionary of texts, frames and stacks.
CREATE TABLE IF NOT EXISTS dictionary (service VARCHAR, part INTEGER, additions BLOB USING COMPRESSION zstd);

-- One row for each fragment of a slow request, to find it by.
CREATE TABLE IF NOT EXISTS slow_requests (
    service VARCHAR, instance VARCHAR, id VARCHAR, name VARCHAR, trace VARCHAR, labels VARCHAR,
    start_ms BIGINT, end_ms BIGINT);
