package dev.dwell.core.slow;

import dev.dwell.core.Note;
import dev.dwell.core.query.Query;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Slow requests, the latest first, and the groups that share an endpoint, a cause and a culprit.
 *
 * @param count the number of requests before the limit; the groups cover all of them
 */
public record SlowList(List<SlowSummary> requests, int count, List<Group> groups, List<Note> notes) {
    public static final int DEFAULT_LIMIT = 100;

    /** @param example the id of the group's slowest request */
    public record Group(
            String name,
            String cause,
            @Nullable String culprit,
            int count,
            double totalMs,
            double medianMs,
            double maxMs,
            String example) {}

    public static SlowList of(Collection<SlowSummary> all, Query query, List<Note> notes) {
        Map<List<Object>, List<SlowSummary>> alike = new LinkedHashMap<>();
        for (SlowSummary one : all) {
            alike.computeIfAbsent(
                            List.of(one.name(), one.cause(), Optional.ofNullable(one.culprit())),
                            key -> new ArrayList<>())
                    .add(one);
        }
        return new SlowList(
                all.stream()
                        .sorted(Comparator.comparing(SlowSummary::start)
                                .reversed()
                                .thenComparing(SlowSummary::id))
                        .limit(query.limitOr(DEFAULT_LIMIT))
                        .toList(),
                all.size(),
                alike.values().stream()
                        .map(SlowList::group)
                        .sorted(Comparator.comparingDouble(group -> -group.totalMs))
                        .toList(),
                notes);
    }

    private static Group group(List<SlowSummary> members) {
        members.sort(Comparator.comparingDouble(SlowSummary::durationMs));
        SlowSummary slowest = members.get(members.size() - 1);
        double totalMs = members.stream().mapToDouble(SlowSummary::durationMs).sum();
        return new Group(
                slowest.name(),
                slowest.cause(),
                slowest.culprit(),
                members.size(),
                totalMs,
                members.get(members.size() / 2).durationMs(),
                slowest.durationMs(),
                slowest.id());
    }
}
