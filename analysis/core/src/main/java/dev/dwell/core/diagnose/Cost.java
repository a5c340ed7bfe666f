package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.resources.Measures;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The time that a finding takes from requests, or else from the process.
 *
 * @param share of the time that {@code text} names
 * @param text such as "38.0% of the time of POST /orders"
 * @param endpoint the one that bears most of it; null if none does
 * @param seconds in all, by which findings are ranked
 */
public record Cost(
        double share,
        String text,
        boolean toRequests,
        @Nullable String endpoint,
        double seconds) {
    /** An endpoint that bears this much of a loss is named. */
    private static final double MOST = 0.6;

    /** @param nanos by endpoint. Null if they add up to nothing. */
    static @Nullable Cost toRequests(Evidence evidence, Map<String, Double> nanos) {
        return toRequests(nanos, evidence.requestNanos());
    }

    static @Nullable Cost toRequests(Map<String, Double> nanos, Map<String, Double> wholes) {
        Map<String, Double> lost = new TreeMap<>();
        nanos.forEach((endpoint, amount) -> lost.put(endpoint, Math.min(amount, wholes.getOrDefault(endpoint, 0.0))));
        double all = sum(lost);
        if (all <= 0) {
            return null;
        }
        Map.Entry<String, Double> worst = Collections.max(lost.entrySet(), Map.Entry.comparingByValue());
        boolean one = worst.getValue() >= MOST * all;
        double share = one ? worst.getValue() / wholes.getOrDefault(worst.getKey(), all) : all / sum(wholes);
        return new Cost(
                share,
                Units.percent(share) + " of the time of " + (one ? worst.getKey() : "all requests"),
                true,
                one ? worst.getKey() : null,
                all / 1e9);
    }

    /**
     * Of time that threads ran or waited, by endpoint. Tasks that run side by side, or outlive their request, take more time
     * than the requests do. Such an endpoint loses the same share of its time as its threads do of theirs.
     */
    static @Nullable Cost ofThreads(Evidence evidence, Map<String, Double> nanos) {
        Map<String, Double> wholes = evidence.requestNanos();
        Map<String, Double> spent = evidence.threadNanos(evidence.profile(Signal.CPU), evidence.profile(Signal.LOCK));
        Map<String, Double> lost = new HashMap<>(nanos);
        lost.replaceAll((endpoint, amount) -> {
            double whole = wholes.getOrDefault(endpoint, 0.0);
            double all = spent.getOrDefault(endpoint, 0.0);
            return all > whole ? amount * whole / all : amount;
        });
        return toRequests(lost, wholes);
    }

    static Cost toProcess(double share, String of, double nanos) {
        return new Cost(Math.min(1, share), Units.percent(Math.min(1, share)) + " of " + of, false, null, nanos / 1e9);
    }

    /** Of some rows of the CPU profile, with their share of the waiting for a CPU, which would go with them. */
    static @Nullable Cost ofCpu(Evidence evidence, Profile part) {
        if (part.size() == 0) {
            return null;
        }
        if (!part.signal().unit().equals(Units.NANOSECONDS)) {
            return toProcess(
                    evidence.profile(Signal.CPU).share(part.totalWeight()), "the samples", (double) part.totalWeight());
        }
        Profile stretched = part.times(evidence.cpuStretch());
        Cost cost = mostlyToRequests(evidence, stretched);
        return cost != null
                ? cost
                : toProcess(evidence.profile(Signal.CPU).share(part.totalWeight()), "the CPU time", (double)
                        stretched.totalWeight());
    }

    /** Of a profile of time that threads spent waiting. */
    static @Nullable Cost ofWaiting(Evidence evidence, Profile waits) {
        Cost cost = mostlyToRequests(evidence, waits);
        Profile cpu = evidence.profile(Signal.CPU);
        if (cost != null || waits.size() == 0) {
            return cost;
        }
        double running = cpu.signal().unit().equals(Units.NANOSECONDS) ? cpu.totalWeight() : 0;
        return toProcess(
                waits.totalWeight() / (waits.totalWeight() + running),
                "the time that threads run or wait there",
                (double) waits.totalWeight());
    }

    /** Of pauses that stop every thread for a share of the time. */
    static @Nullable Cost ofPauses(Evidence evidence, double share) {
        Map<String, Double> lost = new HashMap<>(evidence.requestNanos());
        lost.replaceAll((endpoint, nanos) -> nanos * share);
        double threads = Math.max(1, Measures.orZero(evidence.measures().load("cpu.nanos")) * evidence.cpuStretch());
        Cost cost = toRequests(evidence, lost);
        return cost != null || share <= 0
                ? cost
                : toProcess(share, "the JVM's time", share * threads * evidence.nanos());
    }

    private static @Nullable Cost mostlyToRequests(Evidence evidence, Profile time) {
        Map<String, Double> nanos = Evidence.byRequest(time);
        return sum(nanos) >= time.totalWeight() / 2.0 ? ofThreads(evidence, nanos) : null;
    }

    /** The higher of two measures of one loss. A loss to requests comes first. */
    static @Nullable Cost higher(@Nullable Cost one, @Nullable Cost other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return (one.toRequests == other.toRequests ? one.seconds >= other.seconds : one.toRequests) ? one : other;
    }

    static double sum(Map<String, Double> amounts) {
        return amounts.values().stream().mapToDouble(Double::doubleValue).sum();
    }
}
