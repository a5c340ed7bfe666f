package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.slow.Part;
import dev.dwell.core.slow.SlowSummary;
import java.util.List;
import java.util.Map;

/** Threads spend their time waiting for locks. */
final class LockRule {
    /** Threads waiting on average, from which it is worth a look, and from which it is urgent. */
    private static final double NOTICEABLE = 0.1;

    private static final double SEVERE = 0.75;

    private LockRule() {}

    static List<Finding> check(Evidence evidence) {
        Profile lock = evidence.profile(Signal.LOCK);
        double threads = Evidence.threads(lock);
        List<SlowSummary> slow = evidence.slowBy(Part.LOCK);
        if (threads < NOTICEABLE && slow.size() < 3) {
            return List.of();
        }
        Map<String, Double> sites = evidence.leaders(lock, Grouping.APP);
        Map<String, Double> classes = evidence.leaders(lock, Grouping.OBJECT);
        List<String> frames = threads < NOTICEABLE ? Evidence.culprits(slow) : List.copyOf(sites.keySet());
        String waiting = threads < NOTICEABLE
                ? "Requests wait for locks in " + String.join(", ", frames) + "."
                : "On average " + Units.fixed(threads, 2) + " threads wait for locks, in " + Evidence.listed(sites)
                        + ", on " + Evidence.listed(classes) + ".";
        return List.of(new Finding(
                        "lock-contention",
                        Finding.Severity.highIf(threads >= SEVERE || slow.size() >= 3),
                        waiting + (slow.isEmpty() ? "" : " Slow requests with this cause: " + slow.size() + "."),
                        "See what the owner does while it holds the lock ('dwell slow' or 'dwell threads PID'), and move that outside, or split the lock.")
                .with("threadsWaiting", threads)
                .with("slowRequests", slow.size())
                .with("classes", classes)
                .in(Signal.LOCK, frames));
    }
}
