package dev.dwell.server.store;

public record BatchId(String instance, long sequence) {}
