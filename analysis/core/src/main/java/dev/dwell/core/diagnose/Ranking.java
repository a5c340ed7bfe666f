package dev.dwell.core.diagnose;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Gives each fault one finding, and puts the findings in order of harm. */
final class Ranking {
    /** These say why a frame computes and allocates. */
    private static final Set<String> CAUSES = Set.of(
            JitRules.DEOPTIMIZATION,
            RequestPathRules.LOGGING,
            RequestPathRules.CLASS_LOADING,
            ExceptionRule.CODE,
            EventLoopRule.CODE,
            RepeatedCallRule.CODE,
            ForkJoinRule.CODE,
            SafepointRule.CODE,
            CollectionRules.HUMONGOUS_CODE);
    /** Those explain each of these in the same frame, and each of these explains the later ones. */
    private static final List<String> SYMPTOMS = List.of(AllocationRule.CODE, MemoryStallRule.CODE, HotSpotRule.CODE);

    private enum Rank {
        /** It will stop the service, or has. */
        STOPS,
        COSTS_REQUESTS,
        COSTS_PROCESS,
        COST_UNKNOWN,
        MINOR
    }

    private Ranking() {}

    static List<Finding> of(List<Finding> found) {
        List<Finding> findings = new ArrayList<>(found);
        if (found.stream().anyMatch(MemoryRules::explainsPauses)) {
            findings.removeIf(finding -> finding.code().equals(AllocationRule.CODE)
                    && !finding.evidence().containsKey(AllocationRule.PER_REQUEST));
        }
        for (Finding symptom : List.copyOf(findings)) {
            findings.stream()
                    .filter(cause -> explains(cause, symptom))
                    .findFirst()
                    .ifPresent(cause -> {
                        findings.set(
                                findings.indexOf(cause),
                                cause.atLeast(symptom.severity()).costing(Cost.higher(cause.cost(), symptom.cost())));
                        findings.remove(symptom);
                    });
        }
        findings.sort(Comparator.comparing(Ranking::rank).thenComparingDouble(finding -> -seconds(finding)));
        return findings;
    }

    private static boolean explains(Finding cause, Finding symptom) {
        int symptomAt = SYMPTOMS.indexOf(symptom.code());
        boolean follows = symptom.code().equals(LockRule.CODE)
                ? List.of(RequestPathRules.LOGGING, RequestPathRules.CLASS_LOADING)
                        .contains(cause.code())
                : symptomAt >= 0
                        && (CAUSES.contains(cause.code())
                                || SYMPTOMS.subList(0, symptomAt).contains(cause.code()));
        // A little allocation in a hot frame is not why it is hot.
        return follows
                && !(cause.code().equals(AllocationRule.CODE) && !AllocationRule.explainsCpuTime(cause))
                && (cause.severity() != Finding.Severity.LOW || symptom.severity() == Finding.Severity.LOW)
                && !symptom.frames().isEmpty()
                && cause.frames().indexOf(symptom.frames().get(0)) == 0;
    }

    /** The code that uses the CPU up is the cause of waiting for it, so that waiting leads only if it costs twice as much. */
    private static double seconds(Finding finding) {
        return finding.cost() == null
                ? 0
                : finding.cost().seconds() / (finding.code().equals(CpuSaturatedRule.CODE) ? 2 : 1);
    }

    private static Rank rank(Finding finding) {
        Cost cost = finding.cost();
        if (finding.severity() == Finding.Severity.LOW) {
            return Rank.MINOR;
        }
        if (cost != null) {
            return cost.toRequests() ? Rank.COSTS_REQUESTS : Rank.COSTS_PROCESS;
        }
        return finding.severity() == Finding.Severity.HIGH && !finding.code().equals(StarvedPoolRule.CODE)
                ? Rank.STOPS
                : Rank.COST_UNKNOWN;
    }
}
