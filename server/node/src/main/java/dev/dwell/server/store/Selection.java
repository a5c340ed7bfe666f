package dev.dwell.server.store;

import java.util.Map;

/**
 * Whose data, and from when.
 *
 * @param service empty for all
 * @param toMs the end, which is not part of the range
 * @param labels all must be present, with these values
 */
public record Selection(String service, long fromMs, long toMs, Map<String, String> labels) {
    public Selection withoutLabels() {
        return new Selection(service, fromMs, toMs, Map.of());
    }
}
