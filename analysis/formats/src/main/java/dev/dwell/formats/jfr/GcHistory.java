package dev.dwell.formats.jfr;

import dev.dwell.core.query.TimeRange;
import dev.dwell.core.resources.Usage;
import dev.dwell.jfr.JfrHeader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A recording's collections, as the readings that the agent would have taken. */
final class GcHistory {
    private static final int MAX_READINGS = 60;
    private static final long SHORTEST_NANOS = 1_000_000_000;
    private static final double EXACT_BYTES = 1 << 20;

    /** As in the agent: the share of the heap that a collector which does not compact all of it may leave as garbage. */
    private static final double UNCOMPACTED = 0.05;

    private final List<JfrHeader> chunks = new ArrayList<>();
    private final GcEvents all = new GcEvents();

    private record Reading(long endNanos, long durationNanos, Map<String, Double> amounts) {
        void count(String measure, double amount) {
            amounts.merge(measure, amount, Double::sum);
        }
    }

    void add(JfrHeader chunk, GcEvents events) {
        chunks.add(chunk);
        all.collections.addAll(events.collections);
        all.sizes.addAll(events.sizes);
        all.levels.addAll(events.levels);
        all.calls.addAll(events.calls);
    }

    /** When the last such collection before a moment began; 0 if there was none. */
    long lastStart(long untilNanos, Predicate<GcEvents.Collection> kind) {
        return all.collections.stream()
                .filter(collection -> collection.endNanos() <= untilNanos && kind.test(collection))
                .mapToLong(GcEvents.Collection::startNanos)
                .max()
                .orElse(0);
    }

    /** async-profiler writes only the heap's size, within a second after a collection. 0 if it wrote none. */
    long lastSummary() {
        return all.sizes.stream()
                .mapToLong(size -> size.nanos() - SHORTEST_NANOS)
                .max()
                .orElse(0);
    }

    List<Usage> readings(TimeRange range) {
        if (all.collections.isEmpty()) {
            return List.of();
        }
        NavigableMap<Long, Reading> readings = steps(range);
        Map<String, Double> sizes = new HashMap<>();
        Map<Long, Map<String, Double>> sizesByEnd = new TreeMap<>();
        Map<Long, GcEvents.HeapSize> before = new HashMap<>();
        Map<Long, GcEvents.HeapSize> after = new HashMap<>();
        all.sizes.forEach(size -> (size.after() ? after : before).put(size.id(), size));
        double max = all.levels.stream()
                .filter(level -> level.name().equals("heap.max.bytes"))
                .mapToDouble(GcEvents.Level::value)
                .max()
                .orElse(0);
        all.collections.sort(Comparator.comparingLong(GcEvents.Collection::endNanos));
        for (GcEvents.Collection collection : all.collections) {
            Reading started = at(readings, collection.startNanos());
            Reading ended = at(readings, collection.endNanos());
            started.count("gc.pauses", 1);
            started.count("gc.pause.nanos", (double) collection.pauseNanos());
            started.count("gc.count:" + collection.cause(), 1);
            started.count("gc.pause.nanos:" + collection.cause(), (double) collection.pauseNanos());
            ended.count("gc.old.cycles", collection.coversOld() ? 1 : 0);
            GcEvents.HeapSize start = before.get(collection.id());
            GcEvents.HeapSize end = after.get(collection.id());
            // G1's marking ends with eden in use, and frees what it found in the collections that follow.
            boolean marking = collection.name().equals("G1Old");
            if (start != null && !marking && sizes.containsKey("heap.collected.bytes")) {
                started.count(
                        "heap.allocated.bytes", Math.max(0, (double) start.used() - sizes.get("heap.collected.bytes")));
            }
            if (end != null && !marking) {
                sizes.put("heap.collected.bytes", (double) end.used());
                sizes.computeIfPresent("heap.live.bytes", (name, live) -> Math.min(live, (double) end.used()));
            }
            Double left = sizes.get("heap.collected.bytes");
            if (collection.coversOld() && left != null) {
                boolean compacts = collection.name().matches("G1Full|SerialOld|ParallelOld");
                sizes.put("heap.live.bytes", left);
                sizes.put(
                        "heap.live.error.bytes",
                        EXACT_BYTES + (compacts ? left / 200 : UNCOMPACTED * Math.min(max, 4 * left)));
            }
            sizesByEnd.put(collection.endNanos(), Map.copyOf(sizes));
        }
        all.calls.forEach(call -> at(readings, call.nanos()).count("gc.explicit:" + call.caller(), 1));
        List<GcEvents.Level> levels = new ArrayList<>(all.levels);
        sizesByEnd.forEach(
                (nanos, then) -> then.forEach((name, value) -> levels.add(new GcEvents.Level(nanos, name, value))));
        return withLevels(readings, levels);
    }

    /** Each level stands until it is stated again. */
    private static List<Usage> withLevels(NavigableMap<Long, Reading> readings, List<GcEvents.Level> levels) {
        levels.sort(Comparator.comparingLong(GcEvents.Level::nanos));
        List<Usage> usage = new ArrayList<>();
        Map<String, Double> standing = new HashMap<>();
        int next = 0;
        for (Reading reading : readings.values()) {
            for (; next < levels.size() && levels.get(next).nanos() <= reading.endNanos; next++) {
                standing.put(levels.get(next).name(), levels.get(next).value());
            }
            usage.add(new Usage(
                    reading.endNanos, reading.durationNanos, reading.amounts, Map.copyOf(standing), Map.of()));
        }
        return usage;
    }

    /** By their ends. */
    private NavigableMap<Long, Reading> steps(TimeRange range) {
        NavigableMap<Long, Reading> readings = new TreeMap<>();
        boolean sized = !all.sizes.isEmpty();
        for (JfrHeader chunk : chunks) {
            long nanos = range.overlap(chunk.startNanos(), chunk.endNanos());
            long start = Math.max(chunk.startNanos(), range.from());
            long steps = Math.max(1, Math.min(nanos / SHORTEST_NANOS, MAX_READINGS / chunks.size()));
            for (long step = 1; nanos > 0 && step <= steps; step++) {
                long from = start + nanos / steps * (step - 1);
                long end = step == steps ? start + nanos : from + nanos / steps;
                Reading reading = new Reading(end, end - from, new HashMap<>());
                reading.count("gc.pauses", 0);
                reading.count("gc.pause.nanos", 0);
                if (sized) {
                    reading.count("heap.allocated.bytes", 0);
                }
                readings.put(end, reading);
            }
        }
        return readings;
    }

    /** For a moment outside them all, one that is thrown away. */
    private static Reading at(NavigableMap<Long, Reading> readings, long nanos) {
        Map.Entry<Long, Reading> next = readings.ceilingEntry(nanos);
        return next != null && nanos >= next.getKey() - next.getValue().durationNanos
                ? next.getValue()
                : new Reading(0, 0, new HashMap<>());
    }
}
