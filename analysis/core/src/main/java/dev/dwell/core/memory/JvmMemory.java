package dev.dwell.core.memory;

import dev.dwell.core.memory.Trend.Point;
import dev.dwell.core.resources.Usage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One JVM's memory over time.
 *
 * @param readings in time order, and at least one
 */
public record JvmMemory(List<Usage> readings) {
    public static final String RESIDENT = "memory.rss.bytes";
    public static final String LIVE = "heap.live.bytes";
    public static final String COLLECTED = "heap.collected.bytes";
    public static final String MAX_HEAP = "heap.max.bytes";
    public static final String UNEXPLAINED = "unexplained";

    private static final String PART = "memory.part.bytes";
    private static final List<String> PARTS = List.of(
            "heap",
            "heap-counted-again",
            "metaspace",
            "code",
            "thread-stacks",
            "direct-buffers",
            "mapped-files",
            "malloc");

    /** A heap this full can grow no further. */
    public static final double FULL = 0.9;

    /** Until this share of its classes is loaded, a program is taken to be starting. */
    private static final double STARTED = 0.8;

    public static List<JvmMemory> all(List<List<Usage>> usage) {
        return usage.stream().filter(own -> !own.isEmpty()).map(JvmMemory::new).toList();
    }

    public Usage last() {
        return readings.get(readings.size() - 1);
    }

    /** Null if no reading has it. */
    public @Nullable Double latest(String level) {
        for (int at = readings.size() - 1; at >= 0; at--) {
            Double value = readings.get(at).levels().get(level);
            if (value != null) {
                return value;
            }
        }
        return null;
    }

    public double latestOrZero(String level) {
        Double value = latest(level);
        return value == null ? 0 : value;
    }

    /** Whether Dwell's agent took the readings, and so knows of every collection. */
    public boolean hasAgent() {
        return latest("jvm.running") != null;
    }

    /** What follows the colon in the names of a level, in the last reading that has any. */
    public Set<String> kinds(String level) {
        Set<String> kinds = new TreeSet<>();
        for (int at = readings.size() - 1; at >= 0 && kinds.isEmpty(); at--) {
            readings.get(at).levels().keySet().stream()
                    .filter(name -> name.startsWith(level + ":"))
                    .forEach(name -> kinds.add(name.substring(level.length() + 1)));
        }
        return kinds;
    }

    public List<Point> points(String level) {
        return readings.stream()
                .filter(reading -> reading.levels().containsKey(level))
                .map(reading -> new Point(reading.endNanos(), level(reading, level)))
                .toList();
    }

    /** One point for each reading in which the old generation was collected, with the value that the level then settled on. */
    public List<Point> afterOldCollections(String level) {
        List<Point> points = new ArrayList<>();
        for (Usage reading : readings) {
            Double value = reading.levels().get(level);
            if (value != null && reading.amounts().getOrDefault("gc.old.cycles", 0.0) > 0) {
                points.add(new Point(reading.endNanos(), value));
            } else if (value != null && !points.isEmpty()) {
                points.set(
                        points.size() - 1,
                        new Point(points.get(points.size() - 1).nanos(), value));
            }
        }
        return points;
    }

    /** Without the time in which it was loading most of its classes. */
    public JvmMemory started() {
        double classes = STARTED * latestOrZero("classes.loaded");
        return new JvmMemory(readings.stream()
                .dropWhile(reading -> reading.levels().getOrDefault("classes.loaded", classes) < classes)
                .toList());
    }

    /** How far the figure for the live heap may be from the truth. */
    public double liveError() {
        return points("heap.live.error.bytes").stream()
                .mapToDouble(Point::value)
                .max()
                .orElse(0);
    }

    /** The rise of the live heap that goes on until now, or until the heap was full. */
    public @Nullable Trend heapTrend() {
        return heapTrend(2 * liveError());
    }

    public @Nullable Trend heapTrend(double leastGrowth) {
        List<Point> points = afterOldCollections(LIVE);
        double max = latestOrZero(MAX_HEAP);
        double peak = points.stream().mapToDouble(Point::value).max().orElse(0);
        boolean filled = (max > 0 && peak >= FULL * max) || outOfMemory() != null;
        if (filled) {
            // Near the limit the program hardly runs, and its growth flattens.
            for (double share : new double[] {0.85, 0.9, 0.97}) {
                long below = points.stream()
                        .takeWhile(point -> point.value() < share * peak)
                        .count();
                Trend rise = Trend.find(points.subList(0, (int) Math.min(points.size(), below + 1)), leastGrowth);
                if (rise != null) {
                    return rise;
                }
            }
            return null;
        }
        Trend trend = Trend.find(points, leastGrowth);
        if (trend == null || last().endNanos() - trend.to().nanos() < trend.seconds() * 1e9 / 2) {
            return trend;
        }
        // The old generation was last collected long ago. A leak would have gone on filling it.
        double expected = trend.to().value()
                + (trend.valueAt(last().endNanos()) - trend.to().value()) / 3;
        return latestOrZero(COLLECTED) >= expected ? trend : null;
    }

    /** The reading in which the JVM was last seen to throw an OutOfMemoryError; null if it was in none. */
    public @Nullable Usage outOfMemory() {
        String errors = "memory.out-of-memory-errors";
        for (int at = readings.size() - 1; at > 0; at--) {
            if (readings.get(at - 1).levels().containsKey(errors)
                    && level(readings.get(at), errors) > level(readings.get(at - 1), errors)) {
                return readings.get(at);
            }
        }
        return null;
    }

    /** The readings that split the resident memory, or else all that have it. */
    public List<Usage> split() {
        List<Usage> resident = readings.stream()
                .filter(reading -> reading.levels().containsKey(RESIDENT))
                .toList();
        List<Usage> split = resident.stream().filter(JvmMemory::isSplit).toList();
        return split.isEmpty() ? resident : split;
    }

    public static boolean isSplit(Usage reading) {
        return reading.levels().containsKey(PART + ":heap");
    }

    /** A reading's resident memory by part. The parts were read a moment after the whole, and may add up to a little more. */
    public static Map<String, Double> parts(Usage reading) {
        Map<String, Double> parts = new LinkedHashMap<>();
        double rest = level(reading, RESIDENT);
        for (String name : PARTS) {
            Double bytes = reading.levels().get(PART + ":" + name);
            if (bytes != null) {
                parts.put(name, bytes);
                rest -= bytes;
            }
        }
        parts.put(UNEXPLAINED, Math.max(0, rest));
        return parts;
    }

    /** The sum of some parts over time. */
    public List<Point> partPoints(List<String> names) {
        ToDoubleFunction<Map<String, Double>> sum = parts -> names.stream()
                .mapToDouble(name -> parts.getOrDefault(name, 0.0))
                .sum();
        return split().stream()
                .map(reading -> new Point(reading.endNanos(), sum.applyAsDouble(parts(reading))))
                .toList();
    }

    /** Which of these parts, or kinds of a level, grew most from a moment on. */
    public static String fastest(List<String> names, Function<String, List<Point>> points, long fromNanos) {
        return names.stream()
                .max(Comparator.comparingDouble(name -> growth(points.apply(name), fromNanos)))
                .orElse("");
    }

    public static double growth(List<Point> points, long fromNanos) {
        List<Point> since =
                points.stream().filter(point -> point.nanos() >= fromNanos).toList();
        return since.isEmpty()
                ? 0
                : since.get(since.size() - 1).value() - since.get(0).value();
    }

    public static double level(Usage reading, String name) {
        return reading.levels().getOrDefault(name, 0.0);
    }
}
