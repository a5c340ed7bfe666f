package dev.dwell.core.diagnose;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Gives each fault one finding, and puts the findings in order of harm. */
final class Ranking {
    /** What each of these says of a frame explains what the later ones say of it. */
    private static final List<String> MOST_TELLING_FIRST = List.of(
            JitRules.DEOPTIMIZATION,
            RequestPathRules.LOGGING,
            RequestPathRules.CLASS_LOADING,
            ExceptionRule.CODE,
            EventLoopRule.CODE,
            SafepointRule.CODE,
            CollectionRules.HUMONGOUS_CODE,
            AllocationRule.CODE,
            MemoryStallRule.CODE,
            HotSpotRule.CODE);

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
        findings.sort(Comparator.comparing(Ranking::rank)
                .thenComparingDouble(
                        finding -> finding.cost() == null ? 0 : -finding.cost().seconds()));
        return findings;
    }

    private static boolean explains(Finding cause, Finding symptom) {
        int telling = MOST_TELLING_FIRST.indexOf(cause.code());
        boolean follows = symptom.code().equals(LockRule.CODE)
                ? List.of(RequestPathRules.LOGGING, RequestPathRules.CLASS_LOADING)
                        .contains(cause.code())
                : telling >= 0
                        && MOST_TELLING_FIRST.indexOf(symptom.code())
                                > Math.max(telling, MOST_TELLING_FIRST.indexOf(CollectionRules.HUMONGOUS_CODE));
        return follows
                && (cause.severity() != Finding.Severity.LOW || symptom.severity() == Finding.Severity.LOW)
                && !symptom.frames().isEmpty()
                && cause.frames().indexOf(symptom.frames().get(0)) == 0;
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
