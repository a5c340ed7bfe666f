package dev.dwell.agent.pool;

import dev.dwell.agent.batch.BatchDraft;
import dev.dwell.agent.batch.BatchPart;
import dev.dwell.protocol.v1.ResourceUsage;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** The JVM's pools and event loops. It samples their load, and sums it by name for each batch. */
public final class Pools implements BatchPart {
    private static final int MAX_POOLS = 1024;
    private static final int MAX_NAMES = 100;
    private static final long LOOK_EVERY_NANOS = 200_000_000;

    private final Queue<Pool> pools = new ConcurrentLinkedQueue<>();
    private final AtomicInteger size = new AtomicInteger();
    private final List<EventLoop> loops = new CopyOnWriteArrayList<>();
    private final Map<String, String> groupByName = new HashMap<>();
    private final Map<String, Sums> sums = new HashMap<>();
    private final LongSupplier clock;
    private long lastLook;
    private long lookedNanos;

    public Pools(LongSupplier clock) {
        this.clock = clock;
        this.lastLook = clock.getAsLong();
    }

    /** Past the limit, a pool still has a name but no readings. */
    public Pool add(Object executor) {
        Pool pool = new Pool(executor);
        if (size.get() < MAX_POOLS) {
            size.incrementAndGet();
            pools.add(pool);
        }
        return pool;
    }

    /** Called on the loop's own thread. */
    public EventLoop addLoop(Pool pool, Function<EventLoop, Pool.Gauge> gauge) {
        EventLoop loop = new EventLoop(Thread.currentThread(), pool);
        loop.gauge = gauge.apply(loop);
        pool.seenAsLoop(loop.gauge);
        dropEndedLoops();
        if (loops.size() < MAX_POOLS) {
            loops.add(loop);
        }
        return loop;
    }

    /** A thread that has ended still holds its own class and its context class loader. */
    private void dropEndedLoops() {
        for (EventLoop loop : List.copyOf(loops)) {
            if (!loop.thread.isAlive() && loops.remove(loop)) {
                loop.pool.forgetLoop(loop.gauge);
            }
        }
    }

    public List<EventLoop> loops() {
        return loops;
    }

    @Override
    public boolean tick() {
        long nanos = clock.getAsLong() - lastLook;
        if (nanos < LOOK_EVERY_NANOS) {
            return false;
        }
        lastLook += nanos;
        lookedNanos += nanos;
        for (Iterator<Pool> each = pools.iterator(); each.hasNext(); ) {
            Pool pool = each.next();
            Object executor = pool.executor.get();
            if (executor == null) {
                each.remove();
                size.decrementAndGet();
            } else {
                look(pool, executor, nanos);
            }
        }
        return false;
    }

    private void look(Pool pool, Object executor, long nanos) {
        Pool.Gauge gauge = pool.gauge;
        if (gauge == null) {
            return;
        }
        Pool.Load load;
        try {
            load = gauge.read(executor);
        } catch (Exception e) {
            return; // A subclass of the application's may refuse the question.
        }
        String group = groupByName.computeIfAbsent(pool.name(), Pool::nameOf);
        if ((load.threads > 0 || load.tasks > pool.tasksSeen) && (sums.size() < MAX_NAMES || sums.containsKey(group))) {
            sums.computeIfAbsent(group, name -> new Sums()).add(pool, load, (double) nanos);
        }
        pool.tasksSeen = load.tasks;
    }

    /** Adds the means since the last call. A queue's length, summed over time, is the time that its tasks waited. */
    @Override
    public void addTo(BatchDraft draft) {
        ResourceUsage.Builder usage = draft.usage;
        sums.forEach((name, sum) -> {
            usage.putLevels("executor.threads:" + name, sum.threadNanos / lookedNanos)
                    .putLevels("executor.max:" + name, sum.maxThreadNanos / lookedNanos)
                    .putLevels("executor.busy:" + name, sum.busyNanos / lookedNanos)
                    .putLevels("executor.queued:" + name, sum.queuedNanos / lookedNanos)
                    .putAmounts("executor.wait.nanos:" + name, sum.queuedNanos)
                    .putAmounts("executor.rejections:" + name, (double) sum.rejections);
            if (sum.countsTasks) {
                usage.putAmounts("executor.tasks:" + name, (double) sum.tasks);
            }
        });
        sums.clear();
        dropEndedLoops();
        groupByName.clear();
        lookedNanos = 0;
    }

    private static final class Sums {
        double threadNanos;
        double maxThreadNanos;
        double busyNanos;
        double queuedNanos;
        long tasks;
        long rejections;
        boolean countsTasks;

        void add(Pool pool, Pool.Load load, double nanos) {
            threadNanos += load.threads * nanos;
            maxThreadNanos += load.maxThreads * nanos;
            busyNanos += load.busy * nanos;
            queuedNanos += load.queued * nanos;
            rejections += pool.rejections.getAndSet(0);
            countsTasks |= load.tasks >= 0;
            tasks += pool.tasksSeen < 0 ? 0 : Math.max(0, load.tasks - pool.tasksSeen);
        }
    }
}
