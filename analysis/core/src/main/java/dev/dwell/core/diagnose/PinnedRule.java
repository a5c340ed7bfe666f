package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import java.util.List;
import java.util.Map;

/** Virtual threads block while pinned, which takes their carriers from all other virtual threads. */
final class PinnedRule {
    private static final double NOTICEABLE = 0.1;

    private PinnedRule() {}

    static List<Finding> check(Evidence evidence) {
        Profile reported = evidence.profile("pinned");
        Profile pinned = reported.size() > 0
                ? reported
                : evidence.profile(Signal.WALL).holding(Evidence.named("VirtualThread.parkOnCarrierThread"));
        double carriers = Evidence.threads(pinned);
        if (carriers < NOTICEABLE) {
            return List.of();
        }
        Map<String, Double> sites = evidence.places(pinned);
        return List.of(new Finding(
                        "virtual-threads-pinned",
                        Finding.Severity.highIf(carriers >= 0.5),
                        "Virtual threads block while pinned" + Evidence.in(sites.keySet()) + ".",
                        "On average they hold " + Units.fixed(carriers, 2) + " carrier threads"
                                + (sites.size() > 1 ? ", in " + Evidence.listed(sites) : "") + ".",
                        "Before JDK 24, replace synchronized around the blocking call with a ReentrantLock. On any JDK, do not block inside a class initialiser or a native call.")
                .costing(Cost.ofWaiting(evidence, pinned))
                .with("carriersHeld", carriers)
                .in(pinned.signal().type(), List.copyOf(sites.keySet())));
    }
}
