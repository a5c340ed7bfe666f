package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import java.util.List;
import java.util.Map;

/** Exceptions are made so often that filling in their stack traces costs real CPU. */
final class ExceptionRule {
    static final String CODE = "exception-storm";

    private static final double PER_SECOND = 1000;
    private static final double SHARE = 0.1;

    private ExceptionRule() {}

    static List<Finding> check(Evidence evidence) {
        Profile thrown = evidence.profile(Signal.EXCEPTION);
        Profile cpu = evidence.profile(Signal.CPU);
        Profile filling = cpu.holding(Evidence.named("Throwable.fillInStackTrace", "Throwable.<init>"));
        double rate = Evidence.rate(thrown);
        double share = Evidence.isBusy(cpu) ? cpu.share(filling.totalWeight()) : 0;
        if (rate < PER_SECOND && share < SHARE) {
            return List.of();
        }
        boolean counted = rate >= PER_SECOND;
        Map<String, Double> sites = evidence.places((counted ? thrown : filling)
                .mapFrames(frame -> frame.name().endsWith("Exception.<init>") ? null : frame));
        String count = counted
                ? Units.count(Math.round(rate)) + " exceptions are made a second: "
                        + Evidence.listed(Evidence.classes(thrown)) + ". "
                : "";
        return List.of(new Finding(
                        CODE,
                        Finding.Severity.highIf(share >= 2 * SHARE),
                        "Exception storm" + Evidence.in(sites.keySet()) + ".",
                        count
                                + (share > 0
                                        ? "Making exceptions takes " + Units.percent(share) + " of the CPU time. "
                                        : "")
                                + (sites.size() > 1 ? "They come from " + Evidence.listed(sites) + "." : ""),
                        "Fix what fails, or test for the case instead of catching it.")
                .costing(Cost.ofCpu(evidence, filling))
                .with("perSecond", counted ? rate : null)
                .with("cpuShare", share)
                .in(counted ? Signal.EXCEPTION : cpu.signal().type(), List.copyOf(sites.keySet())));
    }
}
