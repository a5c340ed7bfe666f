package dev.dwell.core.resources;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Many readings taken together. Each measure is averaged over the time in which it was read, so the readings of several
 * instances describe the average instance. What was never read is null, not zero.
 */
public final class Measures {
    private final Map<String, Double> amounts = new HashMap<>();
    private final Map<String, Double> levelSeconds = new HashMap<>();
    private final Map<String, Double> seconds = new HashMap<>();
    private final List<Usage> readings;
    private final Map<String, String> reasons = new HashMap<>();

    public Measures(Collection<Usage> readings) {
        this.readings = List.copyOf(readings);
        for (Usage reading : readings) {
            double elapsed = reading.durationNanos() / 1e9;
            reading.amounts().forEach((name, amount) -> add(amounts, name, amount, elapsed));
            reading.levels().forEach((name, level) -> add(levelSeconds, name, level * elapsed, elapsed));
            reasons.putAll(reading.unavailable());
        }
    }

    private void add(Map<String, Double> sums, String name, double value, double elapsed) {
        if (Double.isFinite(value) && elapsed > 0) {
            sums.merge(name, value, Double::sum);
            seconds.merge(name, elapsed, Double::sum);
        }
    }

    public @Nullable Double total(String name) {
        return amounts.get(name);
    }

    /** An amount a second. */
    public @Nullable Double rate(String name) {
        return ratio(amounts.get(name), seconds.get(name));
    }

    /** For an amount of nanoseconds, how many threads were at it on average. */
    public @Nullable Double load(String name) {
        return ratio(rate(name), 1e9);
    }

    public @Nullable Double level(String name) {
        return ratio(levelSeconds.get(name), seconds.get(name));
    }

    /** A level as it was read last. */
    public @Nullable Double latest(String name) {
        return readings.stream()
                .filter(reading -> reading.levels().containsKey(name))
                .max(Comparator.comparingLong(Usage::endNanos))
                .map(reading -> reading.levels().get(name))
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
        return seconds.keySet().stream()
                .filter(key -> key.startsWith(name + ":"))
                .map(key -> key.substring(name.length() + 1))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether these are readings of a whole machine, and not of a process on it. */
    public boolean ofMachine() {
        return levelSeconds.containsKey("machine");
    }

    /** Why the first of these measures that has a reason is missing. */
    String reason(String... names) {
        return Arrays.stream(names)
                .filter(reasons::containsKey)
                .findFirst()
                .map(reasons::get)
                .orElse("it was not recorded");
    }

    public static @Nullable Double ratio(@Nullable Double part, @Nullable Double whole) {
        return part == null || whole == null || whole <= 0 ? null : part / whole;
    }

    /** For comparing with a threshold, which a missing value never reaches. */
    public static double orZero(@Nullable Double value) {
        return value == null ? 0 : value;
    }
}
