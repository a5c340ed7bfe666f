package dev.dwell.formats.jfr;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import dev.dwell.formats.ReadOptions;
import dev.dwell.jfr.JfrChunk;
import dev.dwell.jfr.JfrException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What one chunk says of collections, and of the memory's size. */
final class GcEvents {
    static final Set<String> NAMES = Set.of(
            "jdk.GarbageCollection",
            "jdk.GCHeapSummary",
            "jdk.GCHeapConfiguration",
            "jdk.UnsignedLongFlag",
            "jdk.SystemGC",
            "jdk.ResidentSetSize",
            "jdk.ClassLoadingStatistics");

    record Collection(long id, long startNanos, long endNanos, String name, String cause, long pauseNanos) {
        boolean coversOld() {
            return name.matches(".*(Old|Full|Major).*|Z|Shenandoah|ConcurrentMarkSweep");
        }
    }

    record HeapSize(long id, long nanos, boolean after, long used) {}

    record Level(long nanos, String name, double value) {}

    record Call(long nanos, String caller) {}

    final List<Collection> collections = new ArrayList<>();
    final List<HeapSize> sizes = new ArrayList<>();
    final List<Level> levels = new ArrayList<>();
    final List<Call> calls = new ArrayList<>();
    long regionBytes;

    void add(String name, EventFields event, JfrChunk chunk) throws JfrException {
        long nanos = chunk.header().unixNanos(event.number("startTime"));
        switch (name) {
            case "jdk.GarbageCollection" ->
                collections.add(new Collection(
                        event.number("gcId"),
                        nanos,
                        nanos + event.nanos("duration"),
                        event.text("name"),
                        event.text("cause"),
                        event.nanos("sumOfPauses")));
            case "jdk.GCHeapSummary" ->
                sizes.add(new HeapSize(
                        event.number("gcId"), nanos, event.text("when").startsWith("After"), event.number("heapUsed")));
            case "jdk.GCHeapConfiguration" ->
                levels.add(new Level(0, "heap.max.bytes", (double) event.number("maxSize")));
            case "jdk.ResidentSetSize" ->
                levels.add(new Level(nanos, "memory.rss.bytes", (double) event.number("size")));
            case "jdk.ClassLoadingStatistics" ->
                levels.add(new Level(nanos, "classes.loaded", (double)
                        (event.number("loadedClassCount") - event.number("unloadedClassCount"))));
            case "jdk.SystemGC" -> calls.add(new Call(nanos, callerOf(chunk, event.number("stackTrace"))));
            default -> {
                if (event.text("name").equals("G1HeapRegionSize") && event.number("value") > 0) {
                    regionBytes = event.number("value");
                    levels.add(new Level(0, "heap.region.bytes", (double) regionBytes));
                }
            }
        }
    }

    /** Whether objects too large for half a region made G1 collect. */
    boolean hasHumongous() {
        return collections.stream().anyMatch(collection -> collection.cause.equals("G1 Humongous Allocation"));
    }

    private static String callerOf(JfrChunk chunk, long traceId) throws JfrException {
        ChunkStacks stacks = new ChunkStacks(chunk, ReadOptions.Lines.ALL, Integer.MAX_VALUE);
        int node = stacks.of(traceId);
        List<Frame> frames = stacks.tree.build().leafFirst(node);
        return frames.stream()
                .filter(AppFrames.DEFAULT::owns)
                .findFirst()
                .or(() -> frames.stream()
                        .filter(frame -> !frame.name().endsWith(".gc"))
                        .findFirst())
                .map(frame -> frame.name() + (frame.line() > 0 ? ":" + frame.line() : ""))
                .orElse("native code");
    }
}
