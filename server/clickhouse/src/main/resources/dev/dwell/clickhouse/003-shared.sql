-- Agents' settings and ended sessions. Every server of a cluster has all of its rows.
CREATE TABLE IF NOT EXISTS shared_entries (key String, value String, written_ms Int64, expires_ms Int64)
ENGINE = $engine ORDER BY key TTL toDateTime(intDiv(expires_ms, 1000)) + INTERVAL 1 DAY;
