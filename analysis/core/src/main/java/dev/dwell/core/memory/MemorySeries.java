package dev.dwell.core.memory;

import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.resources.UseSeries;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Memory over the time that some readings cover. */
public final class MemorySeries {
    private static final int MAX_STEPS = 120;
    private static final long MILLI = 1_000_000;

    private MemorySeries() {}

    /** @param parts the parts of the resident memory, each of which gets a series */
    public static UseSeries of(List<Usage> readings, List<String> parts) {
        long from = readings.stream()
                .mapToLong(reading -> reading.endNanos() - reading.durationNanos())
                .min()
                .orElse(0);
        long to = readings.stream().mapToLong(Usage::endNanos).max().orElse(0);
        long steps = Math.max(1, Math.min(MAX_STEPS, readings.size()));
        return UseSeries.of(
                List.of(readings),
                from,
                to,
                ((to - from) / steps / MILLI + 1) * MILLI,
                step -> figures(step.stream().flatMap(List::stream).toList(), parts));
    }

    private static Map<String, @Nullable Double> figures(List<Usage> step, List<String> parts) {
        Measures measures = Measures.of(step);
        Map<String, @Nullable Double> figures = new LinkedHashMap<>();
        figures.put("rss", measures.level(JvmMemory.RESIDENT));
        figures.put("heapCollected", measures.level(JvmMemory.COLLECTED));
        figures.put("heapLive", measures.level(JvmMemory.LIVE));
        figures.put("allocation", measures.rate("heap.allocated.bytes"));
        figures.put("gcPause", measures.load("gc.pause.nanos"));
        List<Map<String, Double>> split =
                step.stream().filter(JvmMemory::isSplit).map(JvmMemory::parts).toList();
        for (String part : parts) {
            var known = split.stream()
                    .map(one -> one.get(part))
                    .filter(Objects::nonNull)
                    .mapToDouble(Double::doubleValue)
                    .average();
            figures.put(part, known.isPresent() ? known.getAsDouble() : null);
        }
        return figures;
    }
}
