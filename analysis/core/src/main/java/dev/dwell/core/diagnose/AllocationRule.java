package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.ResourceRows;
import java.util.List;
import java.util.Map;

/** Allocation is fast, or the collections that it drives take much of the time. */
final class AllocationRule {
    static final String CODE = "allocation-pressure";

    private static final double FAST_BYTES = 50 << 20;

    private AllocationRule() {}

    static List<Finding> check(Evidence evidence) {
        Profile alloc = evidence.profile(Signal.ALLOC);
        double rate = Evidence.rate(alloc);
        Double paused = evidence.measures().load("gc.pause.nanos");
        if (rate < FAST_BYTES && Measures.orZero(paused) < ResourceRows.GC_BOUND / 2) {
            return List.of();
        }
        Map<String, Double> sites = evidence.leaders(alloc, Grouping.APP);
        Map<String, Double> classes = evidence.leaders(alloc, Grouping.OBJECT);
        String pauses = paused == null
                ? "The source does not say how long GC pauses."
                : "GC pauses take " + Units.percent(paused) + " of the time.";
        String message = rate == 0
                ? pauses
                : "Allocation runs at " + Units.size(rate) + "/s. " + pauses + " The top sites are "
                        + Evidence.listed(sites) + "; the top classes " + Evidence.listed(classes) + ".";
        String advice = rate >= FAST_BYTES
                ? "Allocate less at these sites ('dwell top --type alloc --by line'), and hold the gain with 'dwell gate --type alloc'."
                : "Find the sites with an allocation profile. If little is allocated, the heap is too small for what stays alive.";
        return List.of(new Finding(
                        CODE,
                        Finding.Severity.highIf(Measures.orZero(paused) >= ResourceRows.GC_BOUND),
                        message,
                        advice)
                .with("bytesPerSecond", rate == 0 ? null : rate)
                .with("gcPauseShare", paused)
                .with("sites", sites)
                .with("classes", classes)
                .in(Signal.ALLOC, List.copyOf(sites.keySet()))
                .worstAt(evidence.peakOf("gc.pause.nanos")));
    }
}
