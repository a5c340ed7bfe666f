package dev.dwell.core.resources;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resource figures over time, for charts. A step with no reading is null.
 *
 * @param series each resource's utilization by its name, and {@code runQueue} (threads), {@code throttled} and
 *     {@code gcPause} (shares), and {@code rss} and {@code heapUsed} (bytes)
 */
public record UseSeries(Instant from, Instant to, long stepMs, Map<String, List<@Nullable Double>> series) {
    private static final int MAX_STEPS = 10_000;

    /** @param jvms each one's readings. A reading counts in every step that it overlaps. */
    public static UseSeries of(List<List<Usage>> jvms, long fromNanos, long toNanos, long stepNanos) {
        return of(jvms, fromNanos, toNanos, stepNanos, UseSeries::figures);
    }

    /** @param figures gives each series' value for each JVM's readings of one step */
    public static UseSeries of(
            List<List<Usage>> jvms,
            long fromNanos,
            long toNanos,
            long stepNanos,
            Function<List<List<Usage>>, Map<String, @Nullable Double>> figures) {
        long steps = (toNanos - fromNanos + stepNanos - 1) / stepNanos;
        if (steps > MAX_STEPS) {
            throw new BadInputException("a series may have at most " + MAX_STEPS + " steps");
        }
        List<List<List<Usage>>> byStep = Stream.<List<List<Usage>>>generate(ArrayList::new)
                .limit(Math.max(0, steps))
                .toList();
        for (List<Usage> readings : jvms) {
            Map<Integer, List<Usage>> own = new HashMap<>();
            for (Usage reading : readings) {
                long first = Math.max(0, (reading.endNanos() - reading.durationNanos() - fromNanos) / stepNanos);
                for (long step = first; step < steps && fromNanos + step * stepNanos < reading.endNanos(); step++) {
                    own.computeIfAbsent((int) step, added -> new ArrayList<>()).add(reading);
                }
            }
            own.forEach((step, inStep) -> byStep.get(step).add(inStep));
        }
        Map<String, List<@Nullable Double>> series = new LinkedHashMap<>();
        for (List<List<Usage>> step : byStep) {
            figures.apply(step)
                    .forEach((name, value) -> series.computeIfAbsent(name, added -> new ArrayList<>())
                            .add(value));
        }
        return new UseSeries(Units.instant(fromNanos), Units.instant(toNanos), stepNanos / 1_000_000, series);
    }

    private static Map<String, @Nullable Double> figures(List<List<Usage>> step) {
        Measures measures = Measures.ofJvms(step);
        ResourceRows rows = new ResourceRows(measures);
        Map<String, @Nullable Double> figures = new LinkedHashMap<>();
        rows.rows().forEach(row -> figures.put(row.name(), row.utilization()));
        figures.put("runQueue", measures.load("cpu.queue.nanos"));
        figures.put("throttled", rows.throttledShare());
        figures.put("gcPause", measures.load("gc.pause.nanos"));
        figures.put("rss", measures.level("memory.rss.bytes"));
        figures.put("heapUsed", measures.level("heap.used.bytes"));
        return figures;
    }
}
