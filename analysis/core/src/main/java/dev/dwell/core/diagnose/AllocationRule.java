package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Places;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.ResourceRows;
import java.util.List;
import java.util.Map;

/** Allocation is fast, one place allocates much for each request, or the collections take much of the time. */
final class AllocationRule {
    static final String CODE = "allocation-pressure";
    static final String PER_REQUEST = "bytesPerRequest";

    private static final long SHORTEST_NANOS = 1_000_000_000;
    private static final double FAST_BYTES = 50 << 20;
    private static final double VERY_FAST_BYTES = 500 << 20;
    private static final double HEAVY_BYTES_PER_REQUEST = 1 << 20;
    private static final double HEAVY_PLACE_BYTES = 10 << 20;

    /** Healthy services allocate fast too, and pause for less than this. */
    private static final double NOTABLE_PAUSE_SHARE = 0.01;

    private AllocationRule() {}

    static boolean explainsCpuTime(Finding finding) {
        return finding.evidence().containsKey(PER_REQUEST)
                || (finding.evidence().get("bytesPerSecond") instanceof Double rate && rate >= VERY_FAST_BYTES);
    }

    static List<Finding> check(Evidence evidence) {
        Profile alloc = evidence.profile(Signal.ALLOC);
        double rate = alloc.provenance().durationNanos() < SHORTEST_NANOS ? 0 : Evidence.rate(alloc);
        Double paused = evidence.measures().load("gc.pause.nanos");
        Map<String, Double> sites = evidence.places(alloc);
        String first = sites.keySet().stream().findFirst().orElse("[none]");
        Profile heaviest = new Places(alloc, evidence.app()).at(first);
        double perRequest = evidence.mostPerRequest(heaviest);
        boolean heavy = perRequest >= HEAVY_BYTES_PER_REQUEST && Evidence.rate(heaviest) >= HEAVY_PLACE_BYTES;
        double driven = Measures.orZero(paused) - CollectionRules.askedPauseShare(evidence.measures());
        boolean pauses = driven >= ResourceRows.GC_BOUND / 2;
        boolean matters = pauses || heavy || rate >= VERY_FAST_BYTES;
        if (!matters && (rate < FAST_BYTES || (paused != null && driven < NOTABLE_PAUSE_SHARE))) {
            return List.of();
        }
        Map<String, Double> classes = Evidence.classes(alloc);
        String details = (rate == 0 ? "" : "Allocation runs at " + Units.size(rate) + "/s. ")
                + (paused == null
                        ? "The source does not say how long GC pauses."
                        : "GC pauses take " + Units.percent(paused) + " of the time.")
                + (sites.isEmpty()
                        ? ""
                        : " The top sites are " + Evidence.listed(sites)
                                + (classes.isEmpty() ? "" : "; the top classes " + Evidence.listed(classes)) + ".");
        boolean much = rate >= FAST_BYTES || heavy;
        return List.of(new Finding(
                        CODE,
                        Finding.Severity.of(driven >= ResourceRows.GC_BOUND, matters),
                        much
                                ? "Heavy allocation" + Evidence.in(sites.keySet())
                                        + (heavy ? ": " + Units.size(perRequest) + " a request." : ".")
                                : "Garbage collection takes much of the JVM's time.",
                        details,
                        much
                                ? "Allocate less at these sites ('dwell top --type alloc --by line'), and hold the gain with 'dwell gate --type alloc'."
                                : "Find the sites with an allocation profile. If little is allocated, the heap is too small for what stays alive.")
                .costing(Cost.higher(
                        Cost.ofPauses(evidence, driven),
                        heavy || rate >= VERY_FAST_BYTES
                                ? Cost.ofCpu(
                                        evidence, new Places(evidence.profile(Signal.CPU), evidence.app()).at(first))
                                : null))
                .with("bytesPerSecond", rate == 0 ? null : rate)
                .with(PER_REQUEST, heavy ? perRequest : null)
                .with("gcPauseShare", paused)
                .with("sites", sites)
                .with("classes", classes)
                .in(Signal.ALLOC, List.copyOf(sites.keySet()))
                .worstAt(evidence.peakOf("gc.pause.nanos")));
    }
}
