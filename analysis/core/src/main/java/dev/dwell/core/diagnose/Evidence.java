package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.counters.CounterRun;
import dev.dwell.core.memory.JvmMemory;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.query.Query;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.report.Top;
import dev.dwell.core.request.Counted;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.Part;
import dev.dwell.core.slow.SlowSummary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that the rules may look at. Any part may be empty.
 *
 * @param profiles at most one of each type, with contexts; their duration turns weights into rates for one instance
 * @param usage each instance's readings, in time order
 * @param slow without tail samples, which a healthy service has too
 * @param requests one for each endpoint
 * @param counted null where requests are not looked for
 * @param measures all of {@code usage}, taken together
 * @param untilNanos the moment up to which a JVM that runs would have sent readings; 0 if unknown
 */
public record Evidence(
        List<Profile> profiles,
        List<List<Usage>> usage,
        List<SlowSummary> slow,
        List<RequestStats> requests,
        @Nullable Counted counted,
        List<CounterRun> counters,
        AppFrames app,
        Measures measures,
        long untilNanos) {
    public Evidence(
            List<Profile> profiles,
            List<List<Usage>> usage,
            List<SlowSummary> slow,
            List<RequestStats> requests,
            @Nullable Counted counted,
            List<CounterRun> counters,
            AppFrames app) {
        this(
                profiles,
                usage,
                slow.stream().filter(request -> !request.tail()).toList(),
                requests,
                counted,
                counters,
                app,
                new Measures(usage.stream().flatMap(List::stream).toList()),
                0);
    }

    public static Evidence ofUsage(List<List<Usage>> usage) {
        return new Evidence(List.of(), usage, List.of(), List.of(), null, List.of(), AppFrames.DEFAULT);
    }

    public Evidence until(long nanos) {
        return new Evidence(profiles, usage, slow, requests, counted, counters, app, measures, nanos);
    }

    List<JvmMemory> memory() {
        return JvmMemory.all(usage);
    }

    /** With readings and counters that were taken from outside the process, in place of the agent's of the same things. */
    public Evidence measured(List<List<Usage>> readings, List<CounterRun> runs) {
        List<List<Usage>> all = new ArrayList<>(readings);
        all.add(readings().stream().map(Usage::insideOnly).toList());
        return new Evidence(profiles, all, slow, requests, counted, runs, app);
    }

    /** The profile of a type, which is empty if that was not recorded. Stacks of no stated type stand in for CPU time. */
    Profile profile(String type) {
        return profiles.stream()
                .filter(profile -> profile.signal().type().equals(type))
                .findFirst()
                .or(() -> profiles.stream()
                        .filter(profile -> type.equals(Signal.CPU)
                                && profile.signal().type().equals("samples"))
                        .findFirst())
                .orElseGet(() -> Profile.empty(new Signal(type, Units.COUNT, "")));
    }

    List<Usage> readings() {
        return usage.stream().flatMap(List::stream).toList();
    }

    /** When an amount accrued fastest. */
    @Nullable
    Instant peakOf(String measure) {
        return readings().stream()
                .filter(reading -> reading.amounts().containsKey(measure))
                .max(Comparator.comparingDouble(
                        reading -> reading.amounts().getOrDefault(measure, 0.0) / reading.durationNanos()))
                .map(reading -> Units.instant(reading.endNanos()))
                .orElse(null);
    }

    List<SlowSummary> slowBy(Part cause) {
        return slow.stream()
                .filter(request -> request.cause().equals(cause.key()))
                .toList();
    }

    /** A profile's weight a second; 0 if its duration is unknown. */
    static double rate(Profile profile) {
        long nanos = profile.provenance().durationNanos();
        return nanos == 0 ? 0 : profile.totalWeight() * 1e9 / nanos;
    }

    /** For a profile of time, how many threads were in it on average. */
    static double threads(Profile profile) {
        return rate(profile) / 1e9;
    }

    /** Whether there are samples enough to judge shares by, of a process that is not nearly idle. */
    static boolean isBusy(Profile cpu) {
        boolean timed =
                cpu.provenance().durationNanos() > 0 && cpu.signal().unit().equals(Units.NANOSECONDS);
        return cpu.totalCount() >= Trust.FEW_SAMPLES / 2 && (!timed || threads(cpu) >= 0.1);
    }

    /** The three heaviest names by self weight, each with its share, bracketed ones aside. */
    Map<String, Double> leaders(Profile profile, Grouping by) {
        Map<String, Double> shares = new LinkedHashMap<>();
        Top.of(profile, Query.ALL.withApp(app), by, Top.Order.SELF).frames().stream()
                .filter(row -> !row.name().startsWith("[") && row.self().doubleValue() > 0)
                .limit(3)
                .forEach(row -> shares.put(
                        row.name(),
                        row.self().doubleValue()
                                / profile.amount(profile.totalWeight()).doubleValue()));
        return shares;
    }

    /** Such as "a (60.0%), b (20.0%)". Names with next to nothing are left out. */
    static String listed(Map<String, Double> shares) {
        return shares.isEmpty()
                ? "unknown"
                : shares.entrySet().stream()
                        .filter(entry -> entry.getValue() >= Collections.max(shares.values()) / 10)
                        .map(entry -> entry.getKey() + " (" + Units.percent(entry.getValue()) + ")")
                        .collect(Collectors.joining(", "));
    }

    /** The culprits of some slow requests, the commonest first. */
    static List<String> culprits(List<SlowSummary> requests) {
        Map<String, Long> counts = requests.stream()
                .map(SlowSummary::culprit)
                .filter(Objects::nonNull)
                .collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting()));
        return counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(3)
                .map(Map.Entry::getKey)
                .toList();
    }

    static Predicate<Frame> named(String... parts) {
        return frame -> Arrays.stream(parts).anyMatch(frame.name()::contains);
    }
}
