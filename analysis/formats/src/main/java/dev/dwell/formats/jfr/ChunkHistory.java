package dev.dwell.formats.jfr;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What carries over from chunk to chunk.
 *
 * @param settings by writer; async-profiler states its settings in its first chunk only
 * @param allocating the Java ids of threads that have had an allocation sample, or that started while recording
 */
record ChunkHistory(Map<ChunkSurvey.Writer, Map<String, String>> settings, Set<Long> allocating) {
    static final ChunkHistory NONE = new ChunkHistory(Map.of(), Set.of());

    ChunkHistory and(ChunkSurvey survey) {
        Map<ChunkSurvey.Writer, Map<String, String>> latest = new HashMap<>(settings);
        if (!survey.settings.isEmpty()) {
            latest.put(survey.writer, survey.settings);
        }
        if (allocating.containsAll(survey.allocations.keySet())) {
            return new ChunkHistory(latest, allocating);
        }
        Set<Long> threads = new HashSet<>(allocating);
        threads.addAll(survey.allocations.keySet());
        return new ChunkHistory(latest, threads);
    }
}
