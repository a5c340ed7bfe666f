package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.ResourceRows;
import java.util.List;

/** A CPU quota stops the process for the rest of many periods. */
final class CpuThrottledRule {
    private static final double NOTICEABLE = 0.05;

    private CpuThrottledRule() {}

    static boolean isNoticeable(Measures measures) {
        return Measures.orZero(new ResourceRows(measures).throttledShare()) >= NOTICEABLE;
    }

    static List<Finding> check(Evidence evidence) {
        Measures measures = evidence.measures();
        ResourceRows rows = new ResourceRows(measures);
        double share = Measures.orZero(rows.throttledShare());
        if (!isNoticeable(measures)) {
            return List.of();
        }
        return List.of(new Finding(
                        "cpu-throttled",
                        Finding.Severity.highIf(
                                share >= ResourceRows.THROTTLED && rows.cpu().limiting()),
                        "The container's CPU quota of " + Units.fixed(Measures.orZero(measures.level("cpu.limit")), 2)
                                + " CPUs throttles the process.",
                        "It ran out in " + Units.percent(share)
                                + " of its periods, and each time all threads stopped until the next.",
                        "Raise the container's CPU limit, or run fewer threads at once (pools, -XX:ActiveProcessorCount) so that bursts fit it.")
                .costing(CpuSaturatedRule.waiting(
                        evidence,
                        Math.max(
                                Measures.orZero(measures.total("cpu.throttled.nanos")),
                                Measures.orZero(measures.total("cpu.queue.nanos")))))
                .with("throttledPeriods", share)
                .with("throttledNanos", measures.total("cpu.throttled.nanos"))
                .with("cpuLimit", measures.level("cpu.limit"))
                .worstAt(evidence.peakOf("cpu.throttled.periods")));
    }
}
