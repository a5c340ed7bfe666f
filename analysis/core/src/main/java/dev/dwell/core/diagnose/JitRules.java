package dev.dwell.core.diagnose;

import static dev.dwell.core.resources.Measures.orZero;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.resources.Measures;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The compilers cannot keep the code compiled, so it runs in the interpreter. */
final class JitRules {
    static final String DEOPTIMIZATION = "deoptimization-storm";

    private static final Predicate<Frame> DEOPTIMIZES =
            Evidence.named("Deoptimization::", "DeoptimizationScope::", "UncommonTrapBlob", "DeoptimizationBlob");
    /** The share of CPU time in deoptimization that counts as a storm. */
    private static final double STORM_SHARE = 0.1;

    private JitRules() {}

    static List<Finding> fullCodeCache(Evidence evidence) {
        Measures measures = evidence.measures();
        long times = Math.round(orZero(measures.total("code.full")));
        boolean stopped = orZero(measures.latest("code.stopped")) > 0;
        if (times == 0 && !stopped) {
            return List.of();
        }
        return List.of(new Finding(
                        "code-cache-full",
                        Finding.Severity.highIf(stopped || orZero(measures.rate("code.full")) >= 1.0 / 60),
                        "The code cache of " + Units.size(orZero(measures.latest("code.max.bytes")))
                                + (stopped
                                        ? " is full, and the JIT has stopped compiling."
                                        : " fills up, and compiled code is thrown away."),
                        (times == 0 ? "" : "It filled " + (times == 1 ? "once" : Units.count(times) + " times") + ". ")
                                + "What is not compiled runs in the interpreter, many times slower.",
                        "Raise -XX:ReservedCodeCacheSize. If it fills again, look for classes that are generated without end.")
                .with("timesFull", times)
                .with("maxBytes", measures.latest("code.max.bytes"))
                .worstAt(evidence.peakOf("code.full")));
    }

    static List<Finding> deoptimization(Evidence evidence) {
        Profile cpu = evidence.profile(Signal.CPU);
        Profile undoing = cpu.holding(DEOPTIMIZES);
        double share = cpu.share(undoing.totalWeight());
        if (!Evidence.isBusy(cpu) || share < STORM_SHARE) {
            return List.of();
        }
        Map<String, Double> places = evidence.places(undoing);
        return List.of(new Finding(
                        DEOPTIMIZATION,
                        Finding.Severity.highIf(share >= 3 * STORM_SHARE),
                        "Deoptimization storm" + Evidence.in(places.keySet()) + ".",
                        Units.percent(share) + " of the CPU time is the JVM leaving compiled code for the interpreter.",
                        "JFR's event jdk.Deoptimization gives the reason. Look for call sites or classes that keep changing. If the JIT has given a method up, a restart ends it.")
                .costing(Cost.ofCpu(evidence, undoing))
                .with("share", share)
                .in(cpu.signal().type(), List.copyOf(places.keySet())));
    }
}
