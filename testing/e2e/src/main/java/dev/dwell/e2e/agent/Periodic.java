package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.util.concurrent.locks.LockSupport;

/** One request that spends each half of every 20 ms in a method of its own, by the clock and so without drifting. */
public final class Periodic {
    private static final long HALF_NANOS = 10_000_000;

    private Periodic() {}

    public static void main(String[] arguments) {
        try (Request request = Dwell.request("periodic")) {
            long time = System.nanoTime();
            for (int i = 0; i < 200; i++) {
                first(time += HALF_NANOS);
                second(time += HALF_NANOS);
            }
        }
    }

    private static void first(long until) {
        LockSupport.parkNanos(until - System.nanoTime());
    }

    private static void second(long until) {
        LockSupport.parkNanos(until - System.nanoTime());
    }
}
