package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.resources.Measures;
import java.util.List;

/** So many branches are mispredicted that the pipeline is often refilled. */
final class BranchMissRule {
    private static final double HIGH_RATE = 0.05;

    private BranchMissRule() {}

    static List<Finding> check(Evidence evidence) {
        return evidence.counters().stream()
                .map(run -> Measures.orZero(run.branchMissRate()))
                .filter(rate -> rate >= HIGH_RATE)
                .map(rate -> new Finding(
                                "branch-misses",
                                Finding.Severity.LOW,
                                Units.fixed(rate * 100, 2) + "% of branches are mispredicted.",
                                "",
                                "Find them with 'dwell record PID -e cycles,branch-misses', then 'dwell correlate'.")
                        .with("branchMissRate", rate))
                .toList();
    }
}
