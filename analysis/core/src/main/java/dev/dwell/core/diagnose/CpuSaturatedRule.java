package dev.dwell.core.diagnose;

import static dev.dwell.core.resources.Measures.orZero;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Places;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.resources.Measures;
import dev.dwell.core.resources.Resource;
import dev.dwell.core.resources.ResourceRows;
import dev.dwell.core.slow.Part;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The process uses nearly all the CPU that it may, or its threads wait for one. */
final class CpuSaturatedRule {
    static final String CODE = "cpu-saturated";
    /** perf sees no run queue, so use alone must do, and a little less of it counts. */
    private static final double BUSY = 0.8;
    /** Short of these, waiting for a CPU that is not used up holds nothing back. */
    private static final double LONG_NANOS_PER_REQUEST = 20e6;

    private static final double OTHERS_BUSY = 0.3;
    private static final double BOUND_THREADS = 0.8;
    private static final int LEAST_SLOW_REQUESTS = 3;

    private CpuSaturatedRule() {}

    static boolean isUsedUp(Evidence evidence) {
        return orZero(new ResourceRows(evidence.measures()).cpu().utilization()) >= BUSY
                || evidence.counters().stream().anyMatch(run -> orZero(run.utilization()) >= BUSY);
    }

    static List<Finding> check(Evidence evidence) {
        Resource cpu = new ResourceRows(evidence.measures()).cpu();
        if (cpu.limiting()) {
            return isUsedUp(evidence) || !CpuThrottledRule.isNoticeable(evidence.measures())
                    ? Stream.ofNullable(ofReadings(evidence, cpu)).toList()
                    : List.of();
        }
        return evidence.counters().stream()
                .filter(run -> orZero(run.utilization()) >= BUSY)
                .map(run -> new Finding(
                                CODE,
                                Finding.Severity.HIGH,
                                "The CPU is busy: " + Units.fixed(orZero(run.cpusUtilized()), 2) + " CPUs, "
                                        + Units.percent(orZero(run.utilization())) + " of the limit.",
                                "",
                                run.ipc() == null
                                        ? "Find where it goes with 'dwell record PID'."
                                        : "The IPC says whether it computes or stalls; 'dwell record PID' finds the code.")
                        .with("utilization", run.utilization()))
                .toList();
    }

    private static @Nullable Finding ofReadings(Evidence evidence, Resource cpu) {
        Measures measures = evidence.measures();
        Double idle = Measures.ratio(measures.total("machine.idle.nanos"), measures.total("machine.total.nanos"));
        Map<String, Double> places = evidence.places(evidence.profile(Signal.CPU));
        Finding finding;
        if (cpu.utilization() == null || isUsedUp(evidence)) {
            finding = new Finding(
                    CODE,
                    Finding.Severity.HIGH,
                    "The CPU is saturated"
                            + (places.values().stream().noneMatch(share -> share >= HotSpotRule.DOMINANT)
                                    ? ""
                                    : ", above all" + Evidence.in(places.keySet()))
                            + ".",
                    UseReport.describe(cpu) + ".",
                    "See whether it computes or stalls with 'dwell stat PID', and where it goes with 'dwell top'. Then cut that work, or add CPUs.");
        } else {
            // What the machine has used beyond this process's own part.
            double others = idle == null
                    ? 1
                    : 1
                            - idle
                            - orZero(
                                    Measures.ratio(measures.total("cpu.nanos"), measures.total("machine.total.nanos")));
            boolean crowded = others >= OTHERS_BUSY;
            boolean heldBack = isHeldBack(evidence);
            if (!crowded && !heldBack) {
                return null;
            }
            finding = new Finding(
                    CODE,
                    heldBack ? Finding.Severity.HIGH : Finding.Severity.LOW,
                    crowded
                            ? "Other processes take the CPU, and this one has to wait for it."
                            : "Work comes in bursts that are more than the CPUs can run at once.",
                    "This process gets " + cpu.details().utilization() + ", while "
                            + cpu.details().saturation() + ".",
                    crowded
                            ? "Move it or its neighbours, or give it CPUs of its own."
                            : "Spread the work out, or add CPUs.");
        }
        return finding.costing(waiting(evidence, orZero(measures.total("cpu.queue.nanos"))))
                .with("utilization", cpu.utilization())
                .with("threadsWaiting", cpu.saturation())
                .in(Signal.CPU, List.copyOf(places.keySet()))
                .worstAt(evidence.peakOf("cpu.nanos"));
    }

    /** Whether that made requests slow; or it takes longer than the work, of long requests or of a thread that would run all the time. */
    private static boolean isHeldBack(Evidence evidence) {
        Profile cpu = evidence.profile(Signal.CPU);
        double stretch = evidence.cpuStretch();
        Places places = new Places(cpu, evidence.app());
        double running =
                cpu.size() == 0 ? orZero(evidence.measures().load("cpu.nanos")) : Evidence.threads(places.placed());
        return evidence.slowBy(Part.RUN_QUEUE).size() >= LEAST_SLOW_REQUESTS
                || (stretch >= 2
                        && (evidence.mostPerRequest(cpu) * (stretch - 1) >= LONG_NANOS_PER_REQUEST
                                || running * stretch >= BOUND_THREADS));
    }

    /** The cost of so much waiting for a CPU. Each endpoint is taken to wait in proportion to what it computes. */
    static @Nullable Cost waiting(Evidence evidence, double nanos) {
        double used = orZero(evidence.measures().total("cpu.nanos"));
        if (nanos <= 0 || used <= 0) {
            return null;
        }
        Map<String, Double> lost = Evidence.byRequest(evidence.profile(Signal.CPU));
        Map<String, Double> wholes = evidence.requestNanos();
        lost.replaceAll((endpoint, computed) ->
                Math.max(0, Math.min(computed * nanos / used, wholes.getOrDefault(endpoint, 0.0) - computed)));
        return Cost.higher(
                Cost.toRequests(evidence, lost),
                Cost.toProcess(nanos / (nanos + used), "the time that threads could run", nanos));
    }
}
