package dev.dwell.agent.sample;

/** The amount of something between two samples, steered so that samples come at about a wanted rate. */
final class AdaptiveInterval {
    private static final long MOST = 1L << 30;

    /** Fewer say too little about the rate, and are added to the next. */
    private static final int FEWEST_SAMPLES = 16;

    private final long least;
    private double samplesPerSecond;
    private long value;

    // The samples since it was last judged.
    private double wanted;
    private double seen;

    AdaptiveInterval(long least, double samplesPerSecond) {
        this.least = least;
        this.samplesPerSecond = samplesPerSecond;
        this.value = least;
    }

    void aimAt(double samplesPerSecond) {
        this.samplesPerSecond = samplesPerSecond;
    }

    long value() {
        return value;
    }

    /**
     * Takes the samples that came in some time at the interval {@code used}. It rises at once, but falls by at most half: a
     * quiet interval may be followed by a busy one.
     */
    void observe(long used, long samples, long nanos) {
        wanted += Math.max(nanos, 500_000_000) / 1e9 * samplesPerSecond;
        seen += (double) samples * used / value;
        if (Math.max(wanted, seen) < FEWEST_SAMPLES) {
            return;
        }
        double excess = seen / Math.max(1, wanted);
        // A change takes a restart of the sampler, so it is not made for what chance can do to a small count.
        if (excess > 1.25 + 2 / Math.sqrt(wanted) || excess < 0.5) {
            value = Math.max(least, Math.min(MOST, Math.round(value * Math.max(0.5, excess))));
        }
        wanted = 0;
        seen = 0;
    }
}
