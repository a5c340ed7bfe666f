package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Places;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.report.Grouping;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One place, with the library code that it calls, has much of the CPU, or much of an endpoint's time. */
final class HotSpotRule {
    static final String CODE = "hot-spot";

    static final double DOMINANT = 0.15;
    private static final double HEAVY_CPUS = 0.5;
    private static final double HEAVY_NANOS_PER_REQUEST = 2e6;
    private static final double HEAVY_SHARE_OF_REQUESTS = 0.25;

    private HotSpotRule() {}

    static List<Finding> check(Evidence evidence) {
        Profile cpu = evidence.profile(Signal.CPU);
        Places places = new Places(cpu, evidence.app());
        List<Finding> findings = new ArrayList<>();
        Map<String, Double> leaders = Evidence.leaders(cpu, places::of);
        leaders.forEach((name, share) -> {
            Profile owned = places.at(name);
            boolean leads = share >= DOMINANT
                    && share.equals(Collections.max(leaders.values()))
                    && Evidence.isBusy(places.placed());
            if (leads || slowsRequests(evidence, owned)) {
                findings.add(finding(name, owned, evidence));
            }
        });
        return findings;
    }

    /** Of some rows of the CPU profile. They are urgent only if the process's own work has used up the CPU. */
    static Finding.Severity severity(Evidence evidence, Profile part) {
        boolean dominant = evidence.profile(Signal.CPU).share(part.totalWeight()) >= DOMINANT;
        boolean timed =
                part.provenance().durationNanos() > 0 && part.signal().unit().equals(Units.NANOSECONDS);
        return Finding.Severity.of(
                dominant && CpuSaturatedRule.isUsedUp(evidence),
                !timed
                        || Evidence.threads(part) * evidence.cpuStretch() >= HEAVY_CPUS
                        || slowsRequests(evidence, part));
    }

    private static boolean slowsRequests(Evidence evidence, Profile part) {
        if (part.totalCount() < Trust.FEW_SAMPLES / 2 || evidence.mostPerRequest(part) < HEAVY_NANOS_PER_REQUEST) {
            return false;
        }
        Cost cost = Cost.ofCpu(evidence, part);
        return cost != null && cost.toRequests() && cost.share() >= HEAVY_SHARE_OF_REQUESTS;
    }

    private static Finding finding(String name, Profile owned, Evidence evidence) {
        Profile cpu = evidence.profile(Signal.CPU);
        int[] java = owned.stacks().nearest(frame -> frame.kind() == Frame.Kind.JAVA);
        Map<String, Double> leaves = Evidence.leaders(
                owned, row -> owned.stacks().frame(java[owned.stack(row)]).name());
        double share = cpu.share(owned.totalWeight());
        double perRequest = evidence.mostPerRequest(owned);
        String details = "It has " + Units.percent(share) + " of the CPU time"
                + (perRequest > 0 ? ", and " + Units.duration(perRequest) + " a request." : ".")
                + (leaves.getOrDefault(name, 0.0) > 0.9
                        ? ""
                        : " Within it, the time is in " + Evidence.listed(leaves) + ".");
        List<String> callers = mainCallers(Grouping.APP.apply(owned, evidence.app()));
        if (!callers.isEmpty()) {
            details += " Its callers have in all: "
                    + callers.stream()
                            .map(one -> one + " "
                                    + Units.percent(cpu.share(
                                            cpu.holding(frame -> frame.name().equals(one))
                                                    .totalWeight())))
                            .collect(Collectors.joining(", "))
                    + ".";
        }
        return new Finding(
                        CODE,
                        severity(evidence, owned),
                        "CPU hot spot in " + name + ".",
                        details,
                        "See who calls it with 'dwell top --calls', then call it less or make it cheaper, and prove the change with 'dwell prove'.")
                .costing(Cost.ofCpu(evidence, owned))
                .with("share", share)
                .with("leaves", leaves)
                .in(
                        cpu.signal().type(),
                        Stream.of(List.of(name), callers, leaves.keySet())
                                .flatMap(Collection::stream)
                                .distinct()
                                .toList());
    }

    /** The nearest callers in the heaviest stack. */
    private static List<String> mainCallers(Profile owned) {
        long[] weights = owned.selfWeights();
        int heaviest = IntStream.range(0, weights.length)
                .reduce(Stacks.ROOT, (best, node) -> weights[node] > weights[best] ? node : best);
        return owned.stacks().leafFirst(heaviest).stream()
                .map(Frame::name)
                .distinct()
                .skip(1)
                .limit(2)
                .toList();
    }
}
