package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.WaitingForWork;
import dev.dwell.core.slow.Part;
import dev.dwell.core.slow.SlowSummary;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Threads that have work spend their time waiting for locks. */
final class LockRule {
    static final String CODE = "lock-contention";

    /** Threads waiting on average, from which it is worth a look, and from which it is urgent. */
    private static final double NOTICEABLE = 0.1;

    private static final double SEVERE = 0.75;
    private static final int LEAST_SLOW_REQUESTS = 3;

    private LockRule() {}

    static List<Finding> check(Evidence evidence) {
        // Stored profiles from older versions still have the waits for work.
        Profile lock = WaitingForWork.removeFrom(evidence.profile(Signal.LOCK));
        double threads = Evidence.threads(lock);
        List<SlowSummary> slow = evidence.slowBy(Part.LOCK);
        boolean sampled = threads >= NOTICEABLE;
        if (!sampled && slow.size() < LEAST_SLOW_REQUESTS) {
            return List.of();
        }
        Map<String, Double> sites = evidence.places(lock);
        Map<String, Double> classes = Evidence.classes(lock);
        List<String> frames = sampled && !sites.isEmpty() ? List.copyOf(sites.keySet()) : Evidence.culprits(slow);
        String details = (sampled
                        ? "On average " + Units.fixed(threads, 2) + " threads wait for locks"
                                + (sites.size() > 1 ? ", in " + Evidence.listed(sites) : "")
                                + (classes.isEmpty() ? "" : ", on " + Evidence.listed(classes)) + "."
                        : "")
                + (slow.isEmpty() ? "" : " Locks made " + Units.count(slow.size(), "request") + " slow.");
        String example = slow.stream()
                .max(Comparator.comparingDouble(SlowSummary::durationMs))
                .map(SlowSummary::id)
                .orElse(null);
        return List.of(new Finding(
                        CODE,
                        Finding.Severity.highIf(threads >= SEVERE || slow.size() >= LEAST_SLOW_REQUESTS),
                        "Lock contention" + Evidence.in(frames) + ".",
                        details,
                        "See what the owner does while it holds the lock, with '"
                                + (example == null ? "dwell threads PID" : "dwell slow --id " + example)
                                + "'. Move that outside, or split the lock.")
                .costing(Cost.higher(
                        Cost.ofWaiting(evidence, lock), Cost.toRequests(evidence, evidence.slowNanos(Part.LOCK))))
                .with("threadsWaiting", threads)
                .with("slowRequests", slow.size())
                .with("classes", classes)
                .in(Signal.LOCK, frames));
    }
}
