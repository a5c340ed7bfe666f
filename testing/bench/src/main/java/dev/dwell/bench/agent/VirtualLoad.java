package dev.dwell.bench.agent;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import dev.dwell.e2e.agent.Work;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;

/**
 * Keeps 100,000 virtual threads alive. Each computes and allocates three times on average, sleeps in between, and then
 * starts its successor. They ask for more CPU than there is, so whatever an agent uses comes out of the rate.
 */
public final class VirtualLoad implements Runnable {
    private static final int THREADS = 100_000;
    private static final int MEAN_STEPS = 3;
    private static final long SLEEP_MILLIS = 100;
    private static final long ROUNDS = 2_000;

    private final Executor threads = Work.virtualThreads();
    private final LongAdder steps = new LongAdder();
    private final boolean asRequests;

    private VirtualLoad(boolean asRequests) {
        this.asRequests = asRequests;
    }

    /** Arguments: seconds of warm-up, seconds to measure, and {@code tasks} or {@code requests}. */
    public static void main(String[] arguments) {
        VirtualLoad load = new VirtualLoad(arguments[2].equals("requests"));
        for (int i = 0; i < THREADS; i++) {
            load.threads.execute(load);
        }
        Work.sleep(1000 * Long.parseLong(arguments[0]));
        long before = load.steps.sum();
        long cpuBefore = Figures.processCpuNanos();
        long start = System.nanoTime();
        Work.sleep(1000 * Long.parseLong(arguments[1]));
        double tasks = (double) (load.steps.sum() - before) / MEAN_STEPS;
        System.out.println("rate " + tasks / ((System.nanoTime() - start) / 1e9));
        System.out.println("cpu " + (Figures.processCpuNanos() - cpuBefore) / 1e3 / tasks);
    }

    @Override
    public void run() {
        if (asRequests) {
            Request request = Dwell.request("GET /orders");
            work();
            request.close();
        } else {
            work();
        }
        threads.execute(this);
    }

    /** With a fixed number of steps all threads would move in waves, and the rate would depend on where it is read. */
    private void work() {
        while (true) {
            Work.spin(ROUNDS);
            Work.sink = new byte[512];
            steps.increment();
            if (ThreadLocalRandom.current().nextInt(MEAN_STEPS) == 0) {
                return;
            }
            Work.sleep(SLEEP_MILLIS);
        }
    }
}
