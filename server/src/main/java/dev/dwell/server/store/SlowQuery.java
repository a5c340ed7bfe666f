package dev.dwell.server.store;

/** Which slow requests to find. An empty text matches any. */
public record SlowQuery(Selection selection, String id, String name, String trace, int limit) {}
