package dev.dwell.core.diagnose;

import dev.dwell.core.resources.ResourceRows;
import java.util.List;
import java.util.Map;

/** Memory, a disk, the network or the file descriptors are at their limit. */
final class ResourceLimitRule {
    private static final Map<String, String> ADVICE = Map.of(
            "memory", "Raise the memory limit, or lower -Xmx so that the heap and the JVM's native memory fit it.",
            "disk",
                    "Find who reads and writes with 'dwell record PID -e wall'; batch the writes, or use a faster disk.",
            "network", "Send less, or find the link that loses packets.",
            "file-descriptors",
                    "Look for sockets and files that are never closed (ls -l /proc/PID/fd), or raise 'ulimit -n'.");

    private ResourceLimitRule() {}

    static List<Finding> check(Evidence evidence) {
        return new ResourceRows(evidence.measures())
                .rows().stream()
                        .filter(row -> row.limiting() && ADVICE.containsKey(row.name()))
                        .map(row -> new Finding(
                                        row.name() + "-saturated",
                                        Finding.Severity.HIGH,
                                        "The process is at the limit of "
                                                + row.name().replace('-', ' ') + ".",
                                        UseReport.describe(row) + ".",
                                        ADVICE.getOrDefault(row.name(), ""))
                                .with("utilization", row.utilization())
                                .with("saturation", row.saturation())
                                .with("errors", row.errors()))
                        .toList();
    }
}
