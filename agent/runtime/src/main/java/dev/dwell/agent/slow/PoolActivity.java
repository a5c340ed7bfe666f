package dev.dwell.agent.slow;

import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.agent.pool.Pool;
import dev.dwell.agent.request.TrackedRequest;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What each pool's threads have lately been seen doing, to tell a task that waited what it waited behind. */
final class PoolActivity {
    private static final int THREADS_PER_LOOK = 8;
    private static final long LOOK_EVERY_NANOS = 50_000_000;
    private static final long KEEP_NANOS = 60_000_000_000L;
    private static final int MAX_PER_POOL = 2048;
    private static final long MAX_BYTES = HeapShare.atMost(8 << 20);
    private static final int SIGHTING_BYTES = 100;

    private final Map<String, Deque<Seen>> byPool = new HashMap<>();
    private final Map<String, Long> lastLook = new HashMap<>();
    private final Map<String, String> poolByThread = new HashMap<>();
    private final HeapBudgets budgets;
    private final AtomicLong heldBytes = new AtomicLong();

    PoolActivity(HeapBudgets budgets) {
        this.budgets = budgets;
        budgets.add(heldBytes::get);
    }

    /** Some threads of a pool, or the one thread of a loop; none if it was looked at just now. */
    List<Thread> threadsToLookAt(String pool, long now) {
        synchronized (this) {
            if (now - lastLook.getOrDefault(pool, 0L) < LOOK_EVERY_NANOS) {
                return List.of();
            }
            lastLook.put(pool, now);
        }
        return Daemons.platformThreads().stream()
                .filter(thread -> thread.getName().equals(pool)
                        || poolOf(thread.getName()).equals(pool))
                .limit(THREADS_PER_LOOK)
                .collect(Collectors.toList());
    }

    /** A large pool's threads are seen far more often than needed, so some sightings are passed over. */
    @SuppressWarnings("JdkObsolete") // An ArrayDeque that runs out of heap as it grows loses its elements.
    synchronized void add(String thread, ThreadView view, @Nullable TrackedRequest request) {
        Deque<Seen> seen = byPool.computeIfAbsent(poolOf(thread), name -> new LinkedList<>());
        int recent = 0;
        for (Iterator<Seen> newest = seen.descendingIterator();
                newest.hasNext() && recent < THREADS_PER_LOOK;
                recent++) {
            if (view.time - newest.next().sighting.view.time > LOOK_EVERY_NANOS) {
                break;
            }
        }
        if (view.stack == null || recent == THREADS_PER_LOOK) {
            return;
        }
        Seen fresh = new Seen(thread, new Sighting(view, request), SIGHTING_BYTES + view.stack.bytes());
        seen.add(fresh);
        heldBytes.addAndGet(fresh.bytes);
        if (seen.size() > MAX_PER_POOL) {
            forgetOldest(seen);
        }
        while (heldBytes.get() > budgets.scale(MAX_BYTES)) {
            forgetOldest(Collections.max(byPool.values(), Comparator.comparingInt(Deque::size)));
        }
    }

    private void forgetOldest(Deque<Seen> seen) {
        heldBytes.addAndGet(-seen.remove().bytes);
    }

    synchronized List<Sighting> between(String pool, long from, long to) {
        boolean oneThread = !poolOf(pool).equals(pool);
        return byPool.getOrDefault(poolOf(pool), new ArrayDeque<>()).stream()
                .filter(seen -> !oneThread || seen.thread.equals(pool))
                .map(seen -> seen.sighting)
                .filter(sighting -> sighting.view.time >= from && sighting.view.time <= to)
                .collect(Collectors.toList());
    }

    synchronized void forgetOld(long now) {
        for (Deque<Seen> seen : byPool.values()) {
            while (!seen.isEmpty() && now - seen.element().sighting.view.time > KEEP_NANOS) {
                forgetOldest(seen);
            }
        }
        byPool.values().removeIf(Deque::isEmpty);
        lastLook.clear();
        poolByThread.clear();
    }

    /** A name that is a pool's already stays as it is. */
    private synchronized String poolOf(String thread) {
        return thread.endsWith("N") ? thread : poolByThread.computeIfAbsent(thread, Pool::nameOf);
    }

    private static final class Seen {
        final String thread;
        final Sighting sighting;
        final int bytes;

        Seen(String thread, Sighting sighting, int bytes) {
            this.bytes = bytes;
            this.thread = thread;
            this.sighting = sighting;
        }
    }
}
