package dev.dwell.agent.request;

import java.time.Instant;

/** {@link System#nanoTime} moved so that it is always positive, which leaves 0 to mean "not yet". */
public final class Ticker {
    private static final long ORIGIN = System.nanoTime() - 1_000_000_000L;

    private Ticker() {}

    public static long now() {
        return System.nanoTime() - ORIGIN;
    }

    public static long fromNanoTime(long nanoTime) {
        return nanoTime - ORIGIN;
    }

    /** Unix time in nanoseconds minus a ticker reading, as the two clocks stand now. */
    @SuppressWarnings("JavaInstantGetSecondsGetNano")
    public static long unixOffset() {
        Instant wall = Instant.now();
        return wall.getEpochSecond() * 1_000_000_000L + wall.getNano() - now();
    }
}
