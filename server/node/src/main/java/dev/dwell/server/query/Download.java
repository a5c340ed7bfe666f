package dev.dwell.server.query;

/** An answer that is a file rather than JSON. */
public record Download(String mediaType, String fileName, byte[] content) {}
