package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.threads.DumpedThread;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Work waits for a pool: as hooks saw, or else as stacks show, when all its workers are busy while more threads wait for results. */
final class StarvedPoolRule {
    static final String CODE = "pool-starved";
    private static final String ADVICE =
            "Find what holds the pool's threads or connections so long, and shorten that; or enlarge the pool, if what it calls can take more.";
    private static final Predicate<Frame> BORROWS =
            Evidence.named("ConcurrentBag.borrow", "GenericObjectPool.borrowObject");

    private StarvedPoolRule() {}

    static List<Finding> check(Evidence evidence) {
        List<Finding> connections = ConnectionPoolRule.check(evidence);
        List<Finding> queues = QueuedWorkRule.check(evidence);
        return Stream.concat(
                        connections.stream(),
                        (queues.isEmpty() ? fromStacks(evidence, connections.isEmpty()) : queues).stream())
                .toList();
    }

    /** @param connections whether to look for threads that wait for a connection; timed checkouts tell that better */
    private static List<Finding> fromStacks(Evidence evidence, boolean connections) {
        Profile wall = evidence.profile(Signal.WALL);
        Profile borrowing = wall.holding(BORROWS);
        if (connections && Evidence.threads(borrowing) >= 1) {
            return List.of(waiting(evidence, borrowing, "a pooled connection"));
        }
        Profile waiters = wall.holding(
                Evidence.named("FutureTask.awaitDone", "CompletableFuture.waitingGet", "CompletableFuture.timedGet"));
        Map<String, Long> workers = byPool(wall.holding(Evidence.named("ThreadPoolExecutor.runWorker")));
        // Attaching rewrites ThreadPoolExecutor, and async-profiler cannot walk past a worker's frame of the old
        // version.
        byPool(wall.holding(Evidence.named("break_interpreted"))
                        .holding(Evidence.named(
                                "FutureTask.run", "AsyncSupply.run", "AsyncRun.run", "ThreadPoolExecutor.getTask")))
                .forEach((pool, nanos) -> workers.merge(pool, nanos, Long::sum));
        Map<String, Long> idle = byPool(wall.holding(Evidence.named("ThreadPoolExecutor.getTask")));
        // More waiters than workers shows a queue. Busy workers alone may just be loops that never end.
        return workers.entrySet().stream()
                .filter(pool -> idle.getOrDefault(pool.getKey(), 0L) < pool.getValue() / 20
                        && waiters.totalWeight() > 1.25 * pool.getValue()
                        && Evidence.threads(waiters) >= 1)
                .limit(1)
                .map(pool -> waiting(evidence, waiters, "results, while every thread of " + pool.getKey() + " is busy")
                        .with("pool", pool.getKey()))
                .toList();
    }

    private static Finding waiting(Evidence evidence, Profile waiters, String what) {
        Map<String, Double> sites = evidence.places(waiters);
        return new Finding(
                        CODE,
                        Finding.Severity.HIGH,
                        "A pool is exhausted, and threads wait for it" + Evidence.in(sites.keySet()) + ".",
                        "On average " + Units.fixed(Evidence.threads(waiters), 1) + " threads wait for " + what + ".",
                        ADVICE)
                .costing(Cost.ofWaiting(evidence, waiters))
                .with("threadsWaiting", Evidence.threads(waiters))
                .in(Signal.WALL, List.copyOf(sites.keySet()));
    }

    private static Map<String, Long> byPool(Profile profile) {
        List<String> pools = profile.contexts().stream()
                .map(context -> DumpedThread.poolOf(context.thread()))
                .toList();
        Map<String, Long> weights = new TreeMap<>();
        for (int row = 0; row < profile.size(); row++) {
            weights.merge(pools.get(profile.contextId(row)), profile.weight(row), Long::sum);
        }
        return weights;
    }
}
