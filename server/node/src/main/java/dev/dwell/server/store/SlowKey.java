package dev.dwell.server.store;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Where a slow request's fragments are. */
public record SlowKey(String service, String instance, String id, long startMs) {
    public static final Comparator<SlowKey> LATEST_FIRST =
            Comparator.comparingLong(SlowKey::startMs).reversed().thenComparing(SlowKey::id);

    /**
     * Requests of one service. Their fragments are in those batches of these instances that end at or after the first
     * start, and whose earliest slow request began no later than the last.
     */
    public record Group(String service, Set<String> instances, long firstStartMs, long lastStartMs) {}

    public static List<Group> group(List<SlowKey> keys) {
        List<Group> groups = new ArrayList<>();
        keys.stream().collect(Collectors.groupingBy(SlowKey::service)).forEach((service, own) -> {
            var starts = own.stream().mapToLong(SlowKey::startMs).summaryStatistics();
            Set<String> instances = own.stream().map(SlowKey::instance).collect(Collectors.toSet());
            groups.add(new Group(service, instances, starts.getMin(), starts.getMax()));
        });
        return groups;
    }
}
