package dev.dwell.core.diagnose;

import dev.dwell.core.slow.SlowSummary;
import java.util.List;

/** Requests are caught in a deadlock. */
final class DeadlockRule {
    private DeadlockRule() {}

    static List<Finding> check(Evidence evidence) {
        List<SlowSummary> caught = evidence.slow().stream()
                .filter(request -> !request.deadlock().isEmpty())
                .toList();
        return caught.isEmpty()
                ? List.of()
                : List.of(new Finding(
                                "deadlock",
                                Finding.Severity.HIGH,
                                "Deadlock" + Evidence.in(Evidence.culprits(caught)) + ".",
                                "These threads are deadlocked: "
                                        + String.join(", ", caught.get(0).deadlock())
                                        + ". Requests caught in a deadlock: " + caught.size() + ".",
                                "'dwell threads PID' shows their stacks. Take the locks in one order everywhere; only a restart frees these threads.")
                        .with("slowRequests", caught.size())
                        .in(null, Evidence.culprits(caught)));
    }
}
