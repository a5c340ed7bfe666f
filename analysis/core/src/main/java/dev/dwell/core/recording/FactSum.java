package dev.dwell.core.recording;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What several recordings say about themselves. Counts are added, and other facts that differ are listed. */
final class FactSum {
    private static final Set<String> COUNTS = Set.of("batches", "chunks");
    private static final int MAX_LISTED = 3;

    private final Map<String, Set<String>> values = new LinkedHashMap<>();
    private final Map<String, Long> counts = new LinkedHashMap<>();

    void add(String name, String value) {
        if (COUNTS.contains(name)) {
            counts.merge(name, Long.parseLong(value), Long::sum);
        } else {
            values.computeIfAbsent(name, added -> new LinkedHashSet<>()).add(value);
        }
    }

    Map<String, String> build() {
        Map<String, String> facts = new LinkedHashMap<>();
        values.forEach((name, all) -> facts.put(
                name,
                all.stream().limit(MAX_LISTED).collect(Collectors.joining(", "))
                        + (all.size() > MAX_LISTED ? " and " + (all.size() - MAX_LISTED) + " more" : "")));
        counts.forEach((name, count) -> facts.put(name, count.toString()));
        return facts;
    }
}
