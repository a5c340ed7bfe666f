package dev.dwell.core.resources;

import java.util.Map;

/**
 * What a process and its machine used over one period, by the names in docs/diagnose.md.
 *
 * @param amounts what accrued during the period
 * @param levels levels and limits at its end
 * @param unavailable why a measure could not be read
 */
public record Usage(
        long endNanos,
        long durationNanos,
        Map<String, Double> amounts,
        Map<String, Double> levels,
        Map<String, String> unavailable) {}
