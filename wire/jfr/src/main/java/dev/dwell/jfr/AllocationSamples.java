package dev.dwell.jfr;

/** The arithmetic of the allocation samples that async-profiler gets from the JVM. */
public final class AllocationSamples {
    private AllocationSamples() {}

    /** The JVM samples each byte with the same chance, so it picks a larger object more often. */
    public static long standsFor(long size, long interval) {
        return size <= 0 || interval <= 0
                ? Math.max(0, size)
                : Math.round(size / -Math.expm1((double) -size / interval));
    }
}
