package dev.dwell.core.compare;

import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.Recording;

/**
 * One run of a command: all the JVMs that it started, and the time that it took.
 *
 * @param range cuts no batch
 */
public record Trial(Recording recording, Query range, long elapsedNanos) {
    public static final String ELAPSED = "elapsed";

    /** For the elapsed time, that of the CPU. */
    public Profile profile(String type) {
        return RunProfile.of(recording, range.withType(type.equals(ELAPSED) ? Signal.CPU : type), true);
    }

    /** The largest reading of a level, summed over the JVMs. */
    public double peak(String level) {
        return recording.usageByJvm().stream()
                .mapToDouble(own -> own.stream()
                        .mapToDouble(reading -> reading.levels().getOrDefault(level, 0.0))
                        .max()
                        .orElse(0))
                .sum();
    }

    public double total(String amount) {
        return recording.usage().stream()
                .mapToDouble(reading -> reading.amounts().getOrDefault(amount, 0.0))
                .sum();
    }
}
