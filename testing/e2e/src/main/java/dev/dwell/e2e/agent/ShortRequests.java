package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/**
 * Serves 5,000 requests a second that take 200 microseconds on average. Each of four endpoints has a method of its own,
 * so a sample's stack shows which request it really belongs to. It prints each endpoint's share of the work.
 */
public final class ShortRequests {
    public static final List<String> ENDPOINTS = List.of("alpha", "beta", "gamma", "delta");

    private static final int[] MICROS = {80, 160, 240, 320};
    private static final int PER_SECOND = 5000;
    private static final int MOST_AT_ONCE = 200;

    private ShortRequests() {}

    /** Arguments: the number of requests, and {@code pool} or {@code virtual}. */
    public static void main(String[] arguments) {
        int count = Integer.parseInt(arguments[0]);
        ExecutorService threads =
                arguments[1].equals("virtual") ? Work.virtualThreads() : Executors.newFixedThreadPool(4);
        long roundsPerMicro = calibrate();
        long[] micros = new long[MICROS.length];
        Semaphore room = new Semaphore(MOST_AT_ONCE);
        Random random = new Random(1);
        long start = System.nanoTime();
        long due = start;
        for (int i = 0; i < count; i++) {
            // Arrivals are random. At a fixed step they would keep one phase to the kernel's tick, at which samples are
            // taken.
            due -= Math.round(Math.log(1 - random.nextDouble()) * 1e9 / PER_SECOND);
            LockSupport.parkNanos(due - System.nanoTime());
            int endpoint = random.nextInt(MICROS.length);
            micros[endpoint] += MICROS[endpoint];
            String trace = String.format("%032x", i + 1);
            room.acquireUninterruptibly();
            threads.execute(() -> {
                serve(endpoint, trace, MICROS[endpoint] * roundsPerMicro);
                room.release();
            });
        }
        room.acquireUninterruptibly(MOST_AT_ONCE);
        threads.shutdown();
        System.out.println("rate " + count / ((System.nanoTime() - start) / 1e9));
        for (int i = 0; i < micros.length; i++) {
            System.out.println(ENDPOINTS.get(i) + " "
                    + (double) micros[i] / LongStream.of(micros).sum());
        }
    }

    private static void serve(int endpoint, String trace, long rounds) {
        try (Request request = Dwell.request(ENDPOINTS.get(endpoint))) {
            request.trace(trace, "1");
            if (endpoint == 0) {
                alpha(rounds);
            } else if (endpoint == 1) {
                beta(rounds);
            } else if (endpoint == 2) {
                gamma(rounds);
            } else {
                delta(rounds);
            }
        }
    }

    private static void alpha(long rounds) {
        Work.spin(rounds);
    }

    private static void beta(long rounds) {
        Work.spin(rounds);
    }

    private static void gamma(long rounds) {
        Work.spin(rounds);
    }

    private static void delta(long rounds) {
        Work.spin(rounds);
    }

    private static long calibrate() {
        Work.burnCpu(200);
        long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        Work.spin(50_000_000);
        return 50_000_000_000L / (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before);
    }
}
