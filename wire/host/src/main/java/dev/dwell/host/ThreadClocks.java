package dev.dwell.host;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sums each thread's CPU time and run-queue delay by pool. The process's own schedstat covers only its first thread. */
final class ThreadClocks {
    /** Pools beyond this many are summed under one name. */
    private static final int MAX_POOLS = 64;

    private static final String OTHER = "[other]";

    private static final class Clock {
        final String kernelName;
        long cpu;
        long queue;

        Clock(String kernelName) {
            this.kernelName = kernelName;
        }
    }

    private final KernelFiles files;
    private final String tasks;
    private Map<String, Clock> threads = new HashMap<>();
    /** Totals of CPU and queue time, which keep what ended threads did while they were watched. */
    private final Map<String, double[]> pools = new HashMap<>();

    private double queueTotal;

    ThreadClocks(KernelFiles files, String process) {
        this.files = files;
        tasks = process + "/task/";
    }

    void read(Reading reading, @Nullable Reading previous, ResourceReader.Pools naming) throws IOException {
        Map<String, Clock> alive = new HashMap<>();
        Map<String, Integer> sizes = new HashMap<>();
        IOException failure = null;
        for (String thread : files.list(tasks)) {
            try {
                String[] times = KernelFiles.words(files.text(tasks + thread + "/schedstat"));
                Clock clock = threads.containsKey(thread)
                        ? threads.get(thread)
                        : new Clock(files.text(tasks + thread + "/comm"));
                String pool = naming.poolOf(Long.parseLong(thread), clock.kernelName);
                pool = pools.containsKey(pool) || pools.size() < MAX_POOLS ? pool : OTHER;
                advance(
                        clock,
                        Long.parseLong(times[0]),
                        Long.parseLong(times[1]),
                        pools.computeIfAbsent(pool, added -> new double[2]));
                sizes.merge(pool, 1, Integer::sum);
                alive.put(thread, clock);
            } catch (IOException ended) {
                failure = ended;
            }
        }
        if (alive.isEmpty() && failure != null) {
            throw failure;
        }
        threads = alive;
        pools.keySet().retainAll(sizes.keySet());
        reading.count("cpu.queue.nanos", queueTotal);
        reading.level("threads", alive.size());
        pools.forEach((pool, totals) -> {
            reading.count("pool.cpu.nanos:" + pool, totals[0]);
            reading.count("pool.queue.nanos:" + pool, totals[1]);
            reading.level("pool.threads:" + pool, sizes.getOrDefault(pool, 0));
            if (previous != null) {
                previous.begin("pool.cpu.nanos:" + pool);
                previous.begin("pool.queue.nanos:" + pool);
            }
        });
    }

    private void advance(Clock clock, long cpu, long queue, double[] pool) {
        pool[0] += (double) Math.max(0, cpu - clock.cpu);
        pool[1] += (double) Math.max(0, queue - clock.queue);
        queueTotal += (double) Math.max(0, queue - clock.queue);
        clock.cpu = cpu;
        clock.queue = queue;
    }
}
