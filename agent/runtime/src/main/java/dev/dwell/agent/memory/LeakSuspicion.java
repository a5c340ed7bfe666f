package dev.dwell.agent.memory;

/**
 * Decides when the heap looks enough like a leak to be sampled. It does each time that collections leave a good deal more than
 * they ever did, so a healthy program is left alone once it has reached its size.
 */
final class LeakSuspicion {
    private static final long LEAST_STEP_BYTES = 8 << 20;
    private static final long USUAL_STEP_BYTES = 64 << 20;
    private static final long SHORTEST_NANOS = 10_000_000_000L;
    private static final long LONGEST_NANOS = 300_000_000_000L;

    private static final double TOO_LATE = 0.6;
    private static final int ENOUGH_SAMPLES = 30;

    private final long maxBytes;
    private long collectedMark = -1;
    private long liveMark = -1;
    private boolean sampled;

    LeakSuspicion(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Takes the sizes in {@link GcLog.State}. The first that it is given are what it compares with. */
    boolean hasGrown(long collected, long live) {
        collectedMark = collectedMark < 0 ? collected : collectedMark;
        liveMark = liveMark < 0 ? live : liveMark;
        // A new result replaces the last one, and in a heap this full it would be of a program that hardly runs.
        boolean tooLate = sampled && collected > TOO_LATE * (double) maxBytes;
        return !tooLate && (collected > collectedMark + step(collectedMark) || live > liveMark + step(liveMark));
    }

    /** From now on, growth is counted from these sizes. */
    void accept(long collected, long live) {
        sampled = true;
        collectedMark = Math.max(collectedMark, collected);
        liveMark = Math.max(liveMark, live);
    }

    /**
     * Whether sampling has gone on long enough.
     *
     * @param confirmedNanos how much of that time lies before a collection of the old generation
     * @param grownBytes what collections leave now beyond what they left at its start
     */
    boolean isEnough(long nanos, long confirmedNanos, long grownBytes, long intervalBytes) {
        boolean clear = confirmedNanos >= SHORTEST_NANOS && grownBytes >= ENOUGH_SAMPLES * intervalBytes;
        // Samples are read only at the end, and a JVM that has run out can send none.
        boolean urgent = grownBytes >= affordableBytes();
        return clear || urgent || nanos >= LONGEST_NANOS;
    }

    /** The widest interval between samples that gives enough of them well before sampling has to end. */
    long widestInterval() {
        return affordableBytes() / ENOUGH_SAMPLES / 4;
    }

    private long affordableBytes() {
        return (maxBytes - collectedMark) / 3;
    }

    private long step(long mark) {
        return Math.max(LEAST_STEP_BYTES, Math.min(maxBytes / 10, Math.max(USUAL_STEP_BYTES, mark / 2)));
    }
}
