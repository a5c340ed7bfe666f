package dev.dwell.core.diagnose;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.memory.JvmMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a report on memory could not tell. */
final class MemoryNotes {
    private static final double NOTABLE_BYTES = 8 << 20;

    private MemoryNotes() {}

    static List<Note> of(List<JvmMemory> jvms, List<Finding> findings) {
        if (jvms.isEmpty()) {
            return List.of(
                    new Note("no-data", "There are no readings of memory or of collections in this time range."));
        }
        List<Note> notes = new ArrayList<>();
        if (jvms.size() > 1) {
            notes.add(new Note(
                    "averaged",
                    "The sizes are the average of " + jvms.size() + " instances; the findings are of the worst."));
        }
        if (jvms.stream().noneMatch(jvm -> jvm.readings().stream().anyMatch(JvmMemory::isSplit))) {
            notes.add(new Note(
                    "no-parts", "The resident memory is not split into parts: that takes Dwell's agent, on Linux."));
        }
        int collections = jvms.stream()
                .mapToInt(
                        jvm -> jvm.started().afterOldCollections(JvmMemory.LIVE).size())
                .max()
                .orElse(0);
        if (findings.stream()
                .anyMatch(finding -> finding.code().matches(HeapLeakRule.CODE + "|" + ClassLoaderLeakRule.CODE))) {
            return notes;
        }
        if (collections < 3) {
            notes.add(new Note(
                    "heap-not-judged",
                    "Whether the heap leaks is not known. That takes three collections of the old generation, and "
                            + List.of("none was", "one was", "two were").get(collections)
                            + " seen; what other collections leave grows in a healthy program too."));
        }
        jvms.stream()
                .flatMap(jvm -> Stream.ofNullable(jvm.started().heapTrend(NOTABLE_BYTES)))
                .findFirst()
                .ifPresent(trend -> notes.add(new Note(
                        "heap-growing",
                        "The live heap grew by " + Units.size(trend.growth()) + " in "
                                + Leak.time(trend.seconds())
                                + ". That is too little to be sure of a leak; a longer time will tell.")));
        return notes;
    }
}
