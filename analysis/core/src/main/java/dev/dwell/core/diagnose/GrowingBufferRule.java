package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.report.Grouping;
import java.util.List;
import java.util.Map;

/** Much allocation is buffers and collections being copied into larger ones. */
final class GrowingBufferRule {
    private static final double SHARE = 0.25;
    private static final double LEAST_BYTES = 10 << 20;

    private GrowingBufferRule() {}

    static List<Finding> check(Evidence evidence) {
        Profile alloc = evidence.profile(Signal.ALLOC);
        Profile growing =
                alloc.holding(Evidence.named(".grow", ".ensureCapacity", "Map.resize", "ConcurrentHashMap.transfer"));
        double share = alloc.share(growing.totalWeight());
        if (share < SHARE || Evidence.rate(growing) < LEAST_BYTES) {
            return List.of();
        }
        Map<String, Double> sites = evidence.leaders(growing, Grouping.APP);
        return List.of(new Finding(
                        "growing-buffers",
                        Finding.Severity.MEDIUM,
                        Units.percent(share) + " of allocation, " + Units.size(Evidence.rate(growing))
                                + "/s, is buffers that keep growing, from " + Evidence.listed(sites) + ".",
                        "Give them their final size when they are made, or reuse them.")
                .with("share", share)
                .with("bytesPerSecond", Evidence.rate(growing))
                .in(Signal.ALLOC, List.copyOf(sites.keySet())));
    }
}
