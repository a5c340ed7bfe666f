package dev.dwell.core.resources;

import static dev.dwell.core.resources.Measures.orZero;
import static dev.dwell.core.resources.Measures.ratio;

import dev.dwell.core.Units;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one name, on average over a period. Only the agent's hooks see a pool's limit and its queue.
 *
 * @param busy the workers that are not waiting for work
 * @param runQueue the threads that wait for a CPU
 * @param queued the tasks that wait for a thread
 * @param waitMs a task's mean time in the queue
 * @param rejections in all
 * @param starved whether it has too few threads for its work
 */
public record PoolUsage(
        String name,
        @Nullable Double threads,
        @Nullable Double busy,
        @Nullable Double cpus,
        @Nullable Double runQueue,
        @Nullable Double maxThreads,
        @Nullable Double queued,
        @Nullable Double waitMs,
        @Nullable Double rejections,
        boolean starved) {
    private static final double LEAST_QUEUED = 0.5;

    /** A pool that gets its work in bursts is seldom full on average, but its tasks wait this long. */
    private static final double LONG_WAIT_MS = 100;

    private static final int LEAST_REJECTIONS = 3;
    private static final double LEAST_REJECTED_SHARE = 0.01;

    /** The starved first, then by queue, then by how many threads are at work. */
    public static List<PoolUsage> all(Measures measures) {
        Set<String> names = new TreeSet<>(measures.parts("pool.threads"));
        names.addAll(measures.parts("executor.threads"));
        return names.stream()
                .map(name -> of(name, measures))
                .sorted(Comparator.comparing((PoolUsage pool) -> !pool.starved)
                        .thenComparingLong(pool -> -Math.round(10 * orZero(pool.queued)))
                        .thenComparingDouble(pool -> -pool.working()))
                .toList();
    }

    /** The kernel cuts threads' names short, so an executor may have no CPU time under its own. */
    private double working() {
        return Math.max(maxThreads == null ? 0 : orZero(busy), orZero(cpus) + orZero(runQueue));
    }

    private static PoolUsage of(String name, Measures all) {
        String source = all.level("executor.threads:" + name) == null ? "pool" : "executor";
        Double threads = all.level(source + ".threads:" + name);
        Double busy = all.level(source + ".busy:" + name);
        Double queued = all.level("executor.queued:" + name);
        Double tasks = all.total("executor.tasks:" + name);
        Double waitMs = ratio(ratio(all.total("executor.wait.nanos:" + name), tasks), 1e6);
        Double rejections = all.total("executor.rejections:" + name);
        boolean queues = orZero(queued) >= LEAST_QUEUED
                && (orZero(ratio(busy, threads)) >= ResourceRows.FULL || orZero(waitMs) >= LONG_WAIT_MS);
        boolean rejects = orZero(rejections) >= Math.max(LEAST_REJECTIONS, LEAST_REJECTED_SHARE * orZero(tasks));
        return new PoolUsage(
                name,
                threads,
                busy,
                all.load("pool.cpu.nanos:" + name),
                all.load("pool.queue.nanos:" + name),
                all.level("executor.max:" + name),
                queued,
                waitMs,
                rejections,
                queues || rejects);
    }

    /** The share of the threads that it may have which are busy. */
    public @Nullable Double utilization() {
        Double share = ratio(busy, threads == null ? null : Math.max(threads, orZero(maxThreads)));
        return share == null ? null : Math.min(1, share);
    }

    /** Such as "3.20 tasks wait for a thread, 640 ms each". */
    public String queueInWords(String awaited) {
        return Units.fixed(orZero(queued), 2) + " tasks wait for " + awaited
                + (waitMs == null || orZero(queued) == 0 ? "" : ", " + Units.millis(waitMs) + " each");
    }
}
