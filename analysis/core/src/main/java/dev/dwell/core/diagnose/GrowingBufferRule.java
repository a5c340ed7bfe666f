package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Much allocation is buffers and collections being copied into larger ones. */
final class GrowingBufferRule {
    private static final double SHARE = 0.25;
    private static final double LEAST_BYTES = 10 << 20;
    private static final double MUCH_BYTES = 100 << 20;
    private static final Predicate<Frame> GROWS =
            Evidence.named(".grow", ".ensureCapacity", "Map.resize", "ConcurrentHashMap.transfer");

    private GrowingBufferRule() {}

    static List<Finding> check(Evidence evidence) {
        Profile alloc = evidence.profile(Signal.ALLOC);
        Profile growing = alloc.holding(GROWS);
        double share = alloc.share(growing.totalWeight());
        if (share < SHARE || Evidence.rate(growing) < LEAST_BYTES) {
            return List.of();
        }
        Map<String, Double> sites = evidence.places(growing);
        return List.of(new Finding(
                        "growing-buffers",
                        Finding.Severity.of(false, Evidence.rate(growing) >= MUCH_BYTES),
                        "Buffers are copied over and over as they grow" + Evidence.in(sites.keySet()) + ".",
                        "That is " + Units.percent(share) + " of allocation, " + Units.size(Evidence.rate(growing))
                                + "/s" + (sites.size() > 1 ? ", from " + Evidence.listed(sites) : "") + ".",
                        "Give them their final size when they are made, or reuse them.")
                .costing(Cost.ofCpu(evidence, evidence.profile(Signal.CPU).holding(GROWS)))
                .with("share", share)
                .with("bytesPerSecond", Evidence.rate(growing))
                .in(Signal.ALLOC, List.copyOf(sites.keySet())));
    }
}
