package dev.dwell.core.request;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * How many requests ended while each type of profile was being recorded.
 *
 * @param all those of the batches that say what they recorded
 */
public record RecordedRequests(Map<String, Long> byType, long all) {
    public static final RecordedRequests UNKNOWN = new RecordedRequests(Map.of(), 0);

    public static RecordedRequests of(Collection<String> types, long requests) {
        Map<String, Long> byType = new HashMap<>();
        for (String type : types) {
            byType.put(type, requests);
        }
        return types.isEmpty() ? UNKNOWN : new RecordedRequests(byType, requests);
    }

    public RecordedRequests plus(RecordedRequests other) {
        Map<String, Long> both = new HashMap<>(byType);
        other.byType.forEach((type, requests) -> both.merge(type, requests, Long::sum));
        return new RecordedRequests(both, all + other.all);
    }

    /** Of some requests, how many a type's samples belong to. */
    public long during(String type, long requests) {
        long recorded = byType.getOrDefault(type, all);
        return recorded == all ? requests : Math.round((double) requests * recorded / all);
    }
}
