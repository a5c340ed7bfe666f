package dev.dwell.core.resources;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Many readings taken together. Each measure is averaged over the time in which it was read, so the readings of several
 * instances describe the average instance. What was never read is null, not zero. For one thread at a time.
 */
public final class Measures {
    private final List<List<Usage>> jvms;
    private final List<Usage> readings;

    // A measure is summed when it is first asked for.
    private final Map<String, Sum> amounts = new HashMap<>();
    private final Map<String, Sum> levels = new HashMap<>();
    private final Set<String> names = new HashSet<>();

    /** @param seconds the time in which the measure was read */
    private record Sum(double total, double timesSeconds, double seconds) {}

    private Measures(List<List<Usage>> jvms) {
        this.jvms = jvms;
        readings = jvms.stream().flatMap(List::stream).toList();
    }

    public static Measures of(List<Usage> readings) {
        return new Measures(List.of(readings));
    }

    /** @param jvms each one's readings */
    public static Measures ofJvms(List<List<Usage>> jvms) {
        return new Measures(jvms);
    }

    /** The JVM with the highest score, or all of them if none scores above 0. For limits that each JVM meets by itself. */
    public Measures worst(ToDoubleFunction<Measures> score) {
        Measures worst = this;
        double highest = 0;
        for (List<Usage> own : jvms) {
            Measures one = of(own);
            double scored = score.applyAsDouble(one);
            if (scored > highest) {
                worst = one;
                highest = scored;
            }
        }
        return worst;
    }

    private Sum sum(Function<Usage, Map<String, Double>> kind, String name) {
        double total = 0;
        double timesSeconds = 0;
        double seconds = 0;
        for (Usage reading : readings) {
            Double value = kind.apply(reading).get(name);
            double elapsed = reading.durationNanos() / 1e9;
            if (value != null && Double.isFinite(value) && elapsed > 0) {
                total += value;
                timesSeconds += value * elapsed;
                seconds += elapsed;
            }
        }
        return new Sum(total, timesSeconds, seconds);
    }

    private Sum amount(String name) {
        return amounts.computeIfAbsent(name, added -> sum(Usage::amounts, name));
    }

    public @Nullable Double total(String name) {
        Sum sum = amount(name);
        return sum.seconds == 0 ? null : sum.total;
    }

    /** An amount a second. */
    public @Nullable Double rate(String name) {
        Sum sum = amount(name);
        return ratio(sum.total, sum.seconds);
    }

    /** For an amount of nanoseconds, how many threads were at it on average. */
    public @Nullable Double load(String name) {
        return ratio(rate(name), 1e9);
    }

    public @Nullable Double level(String name) {
        Sum sum = levels.computeIfAbsent(name, added -> sum(Usage::levels, name));
        return ratio(sum.timesSeconds, sum.seconds);
    }

    /** A level as it was read last; of several JVMs, the highest. */
    public @Nullable Double latest(String name) {
        return jvms.stream()
                .flatMap(own -> own.stream()
                        .filter(reading -> reading.levels().containsKey(name))
                        .max(Comparator.comparingLong(Usage::endNanos))
                        .stream())
                .map(reading -> reading.levels().get(name))
                .max(Double::compare)
                .orElse(null);
    }

    public @Nullable Double highest(String name) {
        return readings.stream()
                .map(reading -> reading.levels().get(name))
                .filter(Objects::nonNull)
                .max(Double::compare)
                .orElse(null);
    }

    /** The devices or pools for which a measure was read. */
    public Set<String> parts(String name) {
        if (names.isEmpty()) {
            for (Usage reading : readings) {
                names.addAll(reading.amounts().keySet());
                names.addAll(reading.levels().keySet());
            }
        }
        String prefix = name + ":";
        return names.stream()
                .filter(key -> key.startsWith(prefix) && (total(key) != null || level(key) != null))
                .map(key -> key.substring(prefix.length()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether these are readings of a whole machine, and not of a process on it. */
    public boolean ofMachine() {
        return level("machine") != null;
    }

    /** Why the first of these measures that has a reason is missing. */
    String reason(String... measures) {
        for (String name : measures) {
            for (int at = readings.size() - 1; at >= 0; at--) {
                String reason = readings.get(at).unavailable().get(name);
                if (reason != null) {
                    return reason;
                }
            }
        }
        return "it was not recorded";
    }

    public static @Nullable Double ratio(@Nullable Double part, @Nullable Double whole) {
        return part == null || whole == null || whole <= 0 ? null : part / whole;
    }

    /** For comparing with a threshold, which a missing value never reaches. */
    public static double orZero(@Nullable Double value) {
        return value == null ? 0 : value;
    }
}
