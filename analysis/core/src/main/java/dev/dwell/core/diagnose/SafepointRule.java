package dev.dwell.core.diagnose;

import static dev.dwell.core.resources.Measures.orZero;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.ResourceRows;
import java.util.List;
import java.util.Map;

/** Pauses begin late, because some thread takes long to reach a safepoint while all the others have stopped. */
final class SafepointRule {
    static final String CODE = "time-to-safepoint";

    private static final double LONG_NANOS = 30e6;
    private static final double NOTICEABLE = 0.05;
    private static final int LEAST_SAFEPOINTS = 3;

    private SafepointRule() {}

    static List<Finding> check(Evidence evidence) {
        Measures measures = evidence.measures();
        double count = orZero(measures.total("safepoint.count"));
        double share = orZero(measures.load("safepoint.sync.nanos"));
        double mean = orZero(measures.total("safepoint.sync.nanos")) / Math.max(1, count);
        // A thread that waits for a CPU is late too, which is no fault of its code.
        if (count < LEAST_SAFEPOINTS || share < NOTICEABLE || mean < LONG_NANOS * Math.min(2, evidence.cpuStretch())) {
            return List.of();
        }
        Map<String, Double> places = evidence.places(evidence.profile(Signal.CPU));
        return List.of(new Finding(
                        CODE,
                        Finding.Severity.highIf(share >= ResourceRows.GC_BOUND),
                        "Threads are slow to reach a safepoint"
                                + (places.isEmpty() ? "" : ", most likely" + Evidence.in(places.keySet())) + ".",
                        "Each of " + Units.count(Math.round(count)) + " pauses of the JVM waited "
                                + Units.duration(mean)
                                + " on average for its last thread, while the others stood still.",
                        "Split long counted loops and large array copies, or add -XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000. -XX:+SafepointTimeout names the thread.")
                .costing(Cost.ofPauses(evidence, share))
                .with("safepoints", count)
                .with("meanMs", mean / 1e6)
                .with("share", share)
                .in(Signal.CPU, List.copyOf(places.keySet()))
                .worstAt(evidence.peakOf("safepoint.sync.nanos")));
    }
}
