package dev.dwell.agent.slow;

import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.TimedJobs;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** The threads that take the snapshots that the watchdog asks for, so that the wheel never waits for one. */
final class CapturePool {
    private static final int THREADS = 2;
    private static final int REQUESTS_PER_CAPTURE = 16;

    private final Snapshotter snapshotter;
    private final Health health;
    private final LongSupplier clock;
    private final TimedJobs pool = new TimedJobs("capture", THREADS);

    CapturePool(Snapshotter snapshotter, Health health, LongSupplier clock) {
        this.snapshotter = snapshotter;
        this.health = health;
        this.clock = clock;
    }

    /** The watches are marked as capturing, and that is cleared afterwards. */
    void schedule(List<Watch> due, long at, PauseBudget budget, long closeNanos) {
        List<Watch> ordered = due.size() > 1 ? inFairOrder(due) : due;
        for (int first = 0; first < ordered.size(); first += REQUESTS_PER_CAPTURE) {
            List<Watch> some = ordered.subList(first, Math.min(ordered.size(), first + REQUESTS_PER_CAPTURE));
            pool.schedule(() -> capture(some, at, budget, closeNanos), at - clock.getAsLong());
        }
    }

    /** Does nothing while an earlier look at the block is under way. */
    void lookAt(LoopWatch.Block block, PauseBudget budget) {
        if (block.capturing.compareAndSet(false, true)) {
            pool.schedule(() -> capture(block, budget), 0);
        }
    }

    void stop(long deadline) {
        pool.stop(deadline);
    }

    /** The budget may run out partway, so every endpoint gets a first turn before any gets a second. */
    private static List<Watch> inFairOrder(List<Watch> due) {
        Map<Watch, Long> lastSnapshot = new HashMap<>();
        due.forEach(watch -> lastSnapshot.put(watch, watch.lastSnapshot()));
        due.sort(Comparator.comparing(lastSnapshot::get));
        Map<String, Integer> turns = new HashMap<>();
        Map<Watch, Integer> turn = new HashMap<>();
        due.forEach(watch -> turn.put(watch, turns.merge(watch.endpoint, 1, Integer::sum)));
        due.sort(Comparator.comparing(turn::get));
        return due;
    }

    private void capture(List<Watch> some, long due, PauseBudget budget, long closeNanos) {
        health.taskRelease.add(clock.getAsLong() - due);
        try {
            snapshotter.capture(some, budget, closeNanos);
        } catch (Throwable e) {
            health.failed("snapshots", e);
        } finally {
            some.forEach(watch -> watch.capturing.set(false));
        }
    }

    private void capture(LoopWatch.Block block, PauseBudget budget) {
        try {
            snapshotter.capture(block, budget);
        } catch (Throwable e) {
            health.failed("snapshots", e);
        } finally {
            block.capturing.set(false);
        }
    }
}
