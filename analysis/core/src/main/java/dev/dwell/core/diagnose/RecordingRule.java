package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Places;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Trust;
import java.util.ArrayList;
import java.util.List;

/** The recording is too short, or too biased, for its CPU profile to be trusted. */
final class RecordingRule {
    private static final long SHORT_NANOS = 5_000_000_000L;
    private static final double TOO_MUCH = 0.25;

    private RecordingRule() {}

    static List<Finding> check(Evidence evidence) {
        Profile cpu = evidence.profile(Signal.CPU);
        if (cpu.signal().event().isEmpty()) {
            return List.of();
        }
        List<Finding> findings = new ArrayList<>();
        long nanos = cpu.provenance().durationNanos();
        // A long recording with few samples is of an idle process, and says that well enough.
        if (cpu.totalCount() < Trust.FEW_SAMPLES && nanos < SHORT_NANOS) {
            findings.add(new Finding(
                            "recording-too-short",
                            Finding.Severity.LOW,
                            "The recording is too short.",
                            "With " + Units.count(cpu.totalCount(), "CPU sample") + ", shares are too rough to act on.",
                            "Record for 30 s or more, under load.")
                    .with("samples", cpu.totalCount()));
        }
        Trust trust = Trust.of(cpu);
        double missing = Math.max(
                trust.lost() + trust.failed() + trust.noStack(),
                trust.coverage() == null || !Evidence.isBusy(new Places(cpu, evidence.app()).placed())
                        ? 0
                        : 1 - trust.coverage());
        boolean starved = cpu.signal().biased() && cpu.totalCount() == 0;
        if (starved || trust.biased() >= 2 * TOO_MUCH || missing >= TOO_MUCH) {
            String message = starved
                    ? cpu.signal().event() + " took no sample, as it may on a saturated CPU."
                    : missing >= TOO_MUCH
                            ? Units.percent(missing) + " of the CPU time has no stack in this recording."
                            : Units.percent(trust.biased()) + " of the CPU profile is from biased sampling ("
                                    + cpu.signal().event() + ").";
            findings.add(new Finding(
                            "recording-biased",
                            Finding.Severity.MEDIUM,
                            "The CPU profile cannot be trusted.",
                            message,
                            "Record again with 'dwell record PID', which samples by CPU time.")
                    .with("biased", trust.biased())
                    .with("missing", missing));
        }
        return findings;
    }
}
