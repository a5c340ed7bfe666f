package dev.dwell.server.store;

import java.time.Instant;

/** The data that arrived from one moment to another is missing, because the file that held it is damaged. */
public record Gap(String file, Instant from, Instant to) {}
