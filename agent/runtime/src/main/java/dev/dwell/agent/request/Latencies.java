package dev.dwell.agent.request;

/** A histogram's buckets, each at most a sixteenth wide. */
final class Latencies {
    private static final int SUB_BITS = 4;
    private static final int UNIT_BITS = 8;
    static final int BUCKETS = 32 << SUB_BITS;

    private Latencies() {}

    static int bucketOf(long nanos) {
        long units = Math.max(0, nanos) >> UNIT_BITS;
        int shift = Math.max(0, 63 - Long.numberOfLeadingZeros(units) - SUB_BITS);
        return (int) Math.min(BUCKETS - 1, ((long) shift << SUB_BITS) + (units >> shift));
    }

    static long lowerBound(int bucket) {
        int shift = Math.max(0, (bucket >> SUB_BITS) - 1);
        return (long) (bucket - (shift << SUB_BITS)) << (shift + UNIT_BITS);
    }
}
