package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.report.Grouping;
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
        Map<String, Double> sites = evidence.leaders(pinned, Grouping.APP);
        return List.of(new Finding(
                        "virtual-threads-pinned",
                        Finding.Severity.highIf(carriers >= 0.5),
                        "On average " + Units.fixed(carriers, 2)
                                + " carrier threads are held by virtual threads that block while pinned, in "
                                + Evidence.listed(sites) + ".",
                        "Before JDK 24, replace synchronized around the blocking call with a ReentrantLock. On any JDK, do not block inside a class initialiser or a native call.")
                .with("carriersHeld", carriers)
                .in(pinned.signal().type(), List.copyOf(sites.keySet())));
    }
}
