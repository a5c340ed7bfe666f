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
 * @param processors 0 if unknown
 */
record ChunkHistory(Map<ChunkSurvey.Writer, Map<String, String>> settings, Set<Long> allocating, long processors) {
    static final ChunkHistory NONE = new ChunkHistory(Map.of(), Set.of(), 0);

    ChunkHistory and(ChunkSurvey survey) {
        Map<ChunkSurvey.Writer, Map<String, String>> latest = new HashMap<>(settings);
        if (!survey.settings.isEmpty()) {
            latest.put(survey.writer, survey.settings);
        }
        long cpus = survey.processors > 0 ? survey.processors : processors;
        if (allocating.containsAll(survey.allocations.keySet())) {
            return new ChunkHistory(latest, allocating, cpus);
        }
        Set<Long> threads = new HashSet<>(allocating);
        threads.addAll(survey.allocations.keySet());
        return new ChunkHistory(latest, threads, cpus);
    }
}
