package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.Resource;
import dev.dwell.core.resources.ResourceRows;
import java.util.List;

/** The process uses nearly all the CPU that it may, or its threads wait for one. */
final class CpuSaturatedRule {
    /** perf sees no run queue, so use alone must do, and a little less of it counts. */
    private static final double BUSY = 0.8;

    private CpuSaturatedRule() {}

    static List<Finding> check(Evidence evidence) {
        Resource cpu = new ResourceRows(evidence.measures()).cpu();
        String advice =
                "See whether it computes or stalls with 'dwell stat PID', and where it goes with 'dwell top'. Then cut that work, or add CPUs.";
        if (cpu.limiting()) {
            boolean crowded = cpu.utilization() != null
                    && cpu.utilization() < BUSY
                    && CpuThrottledRule.check(evidence).isEmpty();
            return List.of(new Finding(
                            "cpu-saturated",
                            Finding.Severity.HIGH,
                            "The CPU is saturated: " + UseReport.describe(cpu) + ".",
                            crowded
                                    ? "It waits for CPUs that it does not use up, so other processes have them. Move it or its neighbours, or give it CPUs of its own."
                                    : advice)
                    .with("utilization", cpu.utilization())
                    .with("threadsWaiting", cpu.saturation())
                    .in(
                            Signal.CPU,
                            List.copyOf(evidence.leaders(evidence.profile(Signal.CPU), Grouping.APP)
                                    .keySet()))
                    .worstAt(evidence.peakOf("cpu.nanos")));
        }
        return evidence.counters().stream()
                .filter(run -> Measures.orZero(run.utilization()) >= BUSY)
                .map(run -> new Finding(
                                "cpu-saturated",
                                Finding.Severity.HIGH,
                                "The CPU is busy: " + Units.fixed(Measures.orZero(run.cpusUtilized()), 2) + " CPUs, "
                                        + Units.percent(Measures.orZero(run.utilization())) + " of the limit.",
                                run.ipc() == null
                                        ? "Find where it goes with 'dwell record PID'."
                                        : "The IPC says whether it computes or stalls; 'dwell record PID' finds the code.")
                        .with("utilization", run.utilization()))
                .toList();
    }
}
