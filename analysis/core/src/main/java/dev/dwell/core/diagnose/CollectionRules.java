package dev.dwell.core.diagnose;

import static dev.dwell.core.resources.Measures.orZero;

import dev.dwell.core.Units;
import dev.dwell.core.memory.JvmMemory;
import dev.dwell.core.memory.LiveSite;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.ResourceRows;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.CallPath;
import java.util.Comparator;
import java.util.List;

/** Collections that free too little, or that run for a reason which the program could take away. */
final class CollectionRules {
    static final String THRASHING = "gc-thrashing";
    static final String EXPLICIT = "explicit-gc";

    static final String HUMONGOUS_CODE = "humongous-allocation";

    private static final String CALLED = "System.gc()";
    private static final String HUMONGOUS = "G1 Humongous Allocation";
    private static final double CROWDED = 0.8;
    private static final double NOTICEABLE = 0.01;
    private static final int LEAST_COLLECTIONS = 3;

    private CollectionRules() {}

    static List<Finding> thrashing(Evidence evidence) {
        List<Usage> bad =
                evidence.readings().stream().filter(CollectionRules::thrashes).toList();
        Measures then = Measures.of(bad);
        if (orZero(then.total("gc.pauses")) < LEAST_COLLECTIONS) {
            return List.of();
        }
        double paused = orZero(then.load("gc.pause.nanos"));
        long stalls = Math.round(orZero(then.total("gc.count:Allocation Stall")));
        double seconds = bad.stream().mapToDouble(Usage::durationNanos).sum() / 1e9;
        return List.of(new Finding(
                        THRASHING,
                        Finding.Severity.HIGH,
                        "The collector is thrashing: the heap is nearly full of live objects.",
                        "For " + Leak.time(seconds) + ", collections left "
                                + Units.size(orZero(then.level(JvmMemory.COLLECTED))) + " of the heap's "
                                + Units.size(orZero(then.level(JvmMemory.MAX_HEAP))) + ", and "
                                + (paused >= ResourceRows.GC_BOUND
                                        ? "their pauses took " + Units.percent(paused) + " of the time."
                                        : "threads had to wait for " + Units.count(stalls) + " of them."),
                        "The heap is too small for what stays alive. If that keeps growing, 'dwell memory PID' finds the leak;"
                                + " if not, raise -Xmx.")
                .with("gcPauseShare", paused)
                .with("collectedBytes", then.level(JvmMemory.COLLECTED))
                .with("seconds", seconds)
                .worstAt(evidence.peakOf("gc.pause.nanos")));
    }

    private static boolean thrashes(Usage reading) {
        double asked = reading.amounts().getOrDefault("gc.pause.nanos:Diagnostic Command", 0.0);
        double paused = (reading.amounts().getOrDefault("gc.pause.nanos", 0.0) - asked) / reading.durationNanos();
        double max = JvmMemory.level(reading, JvmMemory.MAX_HEAP);
        // A young collection leaves the old generation's garbage in place, which is not alive.
        double collected = JvmMemory.level(reading, JvmMemory.COLLECTED);
        double live = Math.min(collected, reading.levels().getOrDefault(JvmMemory.LIVE, collected));
        return max > 0
                && live >= CROWDED * max
                && (paused >= ResourceRows.GC_BOUND
                        || reading.amounts().getOrDefault("gc.count:Allocation Stall", 0.0) > 0);
    }

    static List<Finding> explicit(Evidence evidence) {
        Measures measures = evidence.measures();
        long count = Math.round(orZero(measures.total("gc.count:" + CALLED)));
        if (count < LEAST_COLLECTIONS) {
            return List.of();
        }
        List<String> callers = measures.parts("gc.explicit").stream()
                .sorted(Comparator.comparingDouble(caller -> -orZero(measures.total("gc.explicit:" + caller))))
                .limit(3)
                .toList();
        double share = pauseShare(measures, CALLED);
        return List.of(new Finding(
                        EXPLICIT,
                        severity(share),
                        "System.gc() is called" + Evidence.in(callers) + ".",
                        "It caused "
                                + Units.count(count) + " collections, whose pauses took " + Units.percent(share)
                                + " of the time."
                                + (callers.isEmpty() ? " The caller was not seen." : ""),
                        "Remove the call. If it is a library's, -XX:+ExplicitGCInvokesConcurrent shortens G1's pause.")
                .costing(Cost.ofPauses(evidence, share))
                .with("collections", count)
                .with("gcPauseShare", share)
                .with("caller", callers.isEmpty() ? null : callers.get(0))
                .in(
                        null,
                        callers.stream()
                                .map(line -> CallPath.Site.parse(line).name())
                                .distinct()
                                .toList()));
    }

    static List<Finding> humongous(Evidence evidence) {
        Measures measures = evidence.measures();
        long count = Math.round(orZero(measures.total("gc.count:" + HUMONGOUS)));
        if (count < LEAST_COLLECTIONS || count < orZero(measures.total("gc.pauses")) / 10) {
            return List.of();
        }
        Profile large = evidence.profile(Signal.HUMONGOUS);
        List<LiveSite> sites = LiveSite.all(large, evidence.app());
        // The others are Dwell's own, made while it reads what its samplers wrote.
        if (sites.stream().mapToLong(LiveSite::bytes).sum() < large.totalWeight() / 2) {
            return List.of();
        }
        Double region = measures.level("heap.region.bytes");
        double share = pauseShare(measures, HUMONGOUS);
        Finding finding = new Finding(
                        HUMONGOUS_CODE,
                        share >= ResourceRows.GC_BOUND ? Finding.Severity.HIGH : Finding.Severity.MEDIUM,
                        "Humongous objects"
                                + (sites.isEmpty()
                                        ? ""
                                        : ", most of them " + sites.get(0).objectClass() + " allocated in "
                                                + sites.get(0).place() + ",")
                                + " set off collections.",
                        (region == null ? "They" : "Objects of over " + Units.size(region / 2) + " each") + " caused "
                                + Units.count(count) + " of G1's collections.",
                        "Work in smaller pieces, or reuse the array. Or raise -XX:G1HeapRegionSize to over twice their size.")
                .costing(Cost.ofPauses(evidence, share))
                .with("collections", count)
                .with("gcPauseShare", share);
        return List.of(
                Leak.at(finding, Signal.HUMONGOUS, sites.stream().limit(1).toList()));
    }

    /** Of the collections that the program or a tool asked for. */
    static double askedPauseShare(Measures measures) {
        return pauseShare(measures, CALLED) + pauseShare(measures, "Diagnostic Command");
    }

    /** A cause is in the readings only once it has occurred, so it is set against the time of all of them. */
    private static double pauseShare(Measures measures, String cause) {
        return orZero(Measures.ratio(measures.total("gc.pause.nanos:" + cause), measures.total("gc.pause.nanos")))
                * orZero(measures.load("gc.pause.nanos"));
    }

    private static Finding.Severity severity(double pauseShare) {
        return pauseShare < NOTICEABLE
                ? Finding.Severity.LOW
                : Finding.Severity.highIf(pauseShare >= ResourceRows.GC_BOUND);
    }
}
