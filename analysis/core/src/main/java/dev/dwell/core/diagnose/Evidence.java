package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.counters.CounterRun;
import dev.dwell.core.memory.JvmMemory;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Places;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.request.Counted;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.Part;
import dev.dwell.core.slow.SlowSummary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;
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

    /** Fewer have no telling average, since the first ones load classes. */
    private static final int FEWEST_REQUESTS = 20;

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
                Measures.ofJvms(usage),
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

    /** The three heaviest {@link Places}, each with its share. */
    Map<String, Double> places(Profile profile) {
        return leaders(profile, new Places(profile, app)::of);
    }

    /** Likewise, of the classes that were allocated, locked or thrown. */
    static Map<String, Double> classes(Profile profile) {
        return leaders(profile, row -> profile.context(row).objectClass());
    }

    /** @param nameOf gives a row's name, or nothing */
    static Map<String, Double> leaders(Profile profile, IntFunction<String> nameOf) {
        Map<String, Double> shares = new LinkedHashMap<>();
        weights(profile, nameOf).entrySet().stream()
                .filter(entry -> entry.getValue() > 0)
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .limit(3)
                .forEach(entry -> shares.put(entry.getKey(), entry.getValue() / profile.totalWeight()));
        return shares;
    }

    static Map<String, Double> byRequest(Profile profile) {
        return weights(profile, row -> profile.context(row).request());
    }

    /** By endpoint, the time in some rows of the CPU profile, with their waits for a CPU, and in some of the lock profile. */
    Map<String, Double> threadNanos(Profile running, Profile waiting) {
        Map<String, Double> nanos = byRequest(running.times(cpuStretch()));
        byRequest(waiting).forEach((endpoint, waited) -> nanos.merge(endpoint, waited, Double::sum));
        return nanos;
    }

    private static Map<String, Double> weights(Profile profile, IntFunction<String> nameOf) {
        Map<String, Double> weights = new HashMap<>();
        for (int row = 0; row < profile.size(); row++) {
            weights.merge(nameOf.apply(row), (double) profile.weight(row), Double::sum);
        }
        weights.remove("");
        return weights;
    }

    /** The most that the requests of any endpoint have of a profile, each on average. */
    double mostPerRequest(Profile profile) {
        Map<String, Double> weights = byRequest(profile);
        return requests.stream()
                .filter(endpoint -> endpoint.count() >= FEWEST_REQUESTS)
                .mapToDouble(endpoint -> weights.getOrDefault(endpoint.name(), 0.0) / endpoint.count())
                .max()
                .orElse(0);
    }

    /** The time that each endpoint's requests took, those that still run included. */
    Map<String, Double> requestNanos() {
        Map<String, Double> nanos = new HashMap<>();
        requests.forEach(endpoint -> nanos.merge(endpoint.name(), (double) endpoint.totalNanos(), Double::sum));
        slow.stream()
                .filter(request -> !request.finished())
                .forEach(request -> nanos.merge(request.name(), request.durationMs() * 1e6, Double::sum));
        return nanos;
    }

    /** By endpoint, the time that slow requests spent in one part. */
    Map<String, Double> slowNanos(Part part) {
        Map<String, Double> nanos = new HashMap<>();
        slow.forEach(request ->
                nanos.merge(request.name(), request.breakdown().getOrDefault(part.key(), 0.0) * 1e6, Double::sum));
        return nanos;
    }

    /** The time that the readings cover, summed over JVMs. */
    double nanos() {
        return readings().stream()
                .filter(reading -> reading.amounts().containsKey("cpu.nanos")
                        || reading.amounts().containsKey("gc.pause.nanos"))
                .mapToDouble(Usage::durationNanos)
                .sum();
    }

    /** How much longer computing takes for the waits for a CPU. Those that a quota causes have a finding of their own. */
    double cpuStretch() {
        return CpuThrottledRule.isNoticeable(measures)
                ? 1
                : 1 + Measures.orZero(Measures.ratio(measures.total("cpu.queue.nanos"), measures.total("cpu.nanos")));
    }

    /** Such as " in a", for the heaviest place; nothing if there is none. */
    static String in(Collection<String> places) {
        return places.stream().findFirst().map(place -> " in " + place).orElse("");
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
