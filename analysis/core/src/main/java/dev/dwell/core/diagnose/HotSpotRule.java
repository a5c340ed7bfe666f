package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.report.Grouping;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One application frame, with the library code that it calls, has much of the CPU. That is urgent only if the CPU is the limit. */
final class HotSpotRule {
    private static final double DOMINANT = 0.15;

    private HotSpotRule() {}

    static List<Finding> check(Evidence evidence) {
        Profile cpu = evidence.profile(Signal.CPU);
        Map.Entry<String, Double> first = evidence.leaders(cpu, Grouping.APP).entrySet().stream()
                .findFirst()
                .orElse(null);
        if (first == null || !Evidence.isBusy(cpu) || first.getValue() < DOMINANT) {
            return List.of();
        }
        String name = first.getKey();
        int[] owner = cpu.stacks().nearest(evidence.app()::owns);
        Profile owned = cpu.where(row -> owner[cpu.stack(row)] != Stacks.ROOT
                && cpu.stacks().frame(owner[cpu.stack(row)]).name().equals(name));
        Map<String, Double> leaves = evidence.leaders(owned, Grouping.METHOD);
        String where = leaves.isEmpty() || leaves.getOrDefault(name, 0.0) > 0.9
                ? ""
                : " Within it, the time is in " + Evidence.listed(leaves) + ".";
        List<String> callers = mainCallers(Grouping.APP.apply(owned, evidence.app()));
        if (!callers.isEmpty()) {
            where += " Its callers have in all: "
                    + callers.stream()
                            .map(one -> one + " "
                                    + Units.percent(cpu.share(
                                            cpu.holding(frame -> frame.name().equals(one))
                                                    .totalWeight())))
                            .collect(Collectors.joining(", "))
                    + ".";
        }
        return List.of(new Finding(
                        "hot-spot",
                        Finding.Severity.highIf(
                                !CpuSaturatedRule.check(evidence).isEmpty()),
                        name + " has " + Units.percent(first.getValue()) + " of the CPU time." + where,
                        "See who calls it with 'dwell top --calls', then call it less or make it cheaper, and prove the change with 'dwell gate'.")
                .with("share", first.getValue())
                .with("leaves", leaves)
                .in(
                        cpu.signal().type(),
                        Stream.of(List.of(name), callers, leaves.keySet())
                                .flatMap(Collection::stream)
                                .distinct()
                                .toList()));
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
