package dev.dwell.e2e.memory;

import dev.dwell.e2e.agent.Work;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongConsumer;
import java.util.zip.Deflater;

/** The steps of programs whose memory rises for a while, or seems to, and that leak nothing. */
final class HealthyMemory {
    private static final int CACHE_ENTRIES = 2_000;
    private static final int STEPS_OF_WARM_UP = 500;
    private static final int STEPS_OF_A_TOOTH = 300;
    private static final Deque<byte[]> HELD = new ArrayDeque<>();

    private HealthyMemory() {}

    static LongConsumer step(String name) {
        switch (name) {
            case "bounded-cache":
                while (HELD.size() < CACHE_ENTRIES) {
                    remember();
                }
                return number -> {
                    remember();
                    HELD.remove();
                };
            case "warm-up":
                return number -> {
                    if (number < STEPS_OF_WARM_UP) {
                        remember();
                    }
                };
            case "sawtooth":
                return number -> {
                    if (number % STEPS_OF_A_TOOTH == 0) {
                        HELD.clear();
                    }
                    remember();
                };
            case "closed-deflater":
                return number -> new Deflater().end();
            case "first-touch":
                // With a large -Xms, the garbage alone makes more and more of the heap resident.
                return number -> Work.sink = null;
            default:
                throw new IllegalArgumentException(name);
        }
    }

    private static void remember() {
        HELD.add(new byte[Leaks.KEPT_BYTES]);
    }
}
