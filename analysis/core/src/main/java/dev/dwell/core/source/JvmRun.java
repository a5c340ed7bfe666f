package dev.dwell.core.source;

import java.util.List;
import java.util.Map;

/**
 * One JVM, as far as a time range has data of it. Times are Unix nanoseconds.
 *
 * @param version the application's; empty if it has none
 * @param startNanos when the JVM started, or else when its data does
 */
public record JvmRun(String instance, String version, long startNanos, long fromNanos, long toNanos) {
    /** The labels that give a version, the first that is there. */
    public static final List<String> VERSION_LABELS = List.of("version", "service.version");

    public static String versionOf(Map<String, String> labels) {
        return VERSION_LABELS.stream()
                .filter(labels::containsKey)
                .findFirst()
                .map(labels::get)
                .orElse("");
    }

    public JvmRun plus(JvmRun other) {
        return new JvmRun(
                instance,
                version,
                Math.min(startNanos, other.startNanos),
                Math.min(fromNanos, other.fromNanos),
                Math.max(toNanos, other.toNanos));
    }
}
