package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.request.Ticker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import one.profiler.AsyncProfiler;
import org.jspecify.annotations.Nullable;

/**
 * Stacks for the snapshots that the pause budget cannot pay for. Before JDK 21 reading a stack stops the world, which
 * on a saturated machine takes tens of milliseconds. A signal does not, so async-profiler takes wall samples of just
 * the threads that the watchdog names, and the watchdog gets them when the interval's chunk is read.
 */
public final class LateStacks {
    /** A stack with this many Java frames may have been cut. */
    public static final int WHOLE_DEPTH = 4000;

    static final long INTERVAL_NANOS = 50_000_000;

    private static final long KEEP_THREAD_NANOS = 2_000_000_000L;
    private static final long STAY_ON_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final boolean needed = Runtime.version().feature() < 21;
    private final Map<Long, Wanted> threads = new HashMap<>();
    private final List<WallStacks> chunks = new ArrayList<>();
    private long lastWanted;
    private boolean filtering;

    /** Asks for a thread's stacks for the next moments. The thread may be null where only its id is known. */
    public synchronized void want(long threadId, @Nullable Thread thread) {
        if (!needed) {
            return;
        }
        lastWanted = Ticker.now();
        Wanted wanted = threads.get(threadId);
        if (wanted == null) {
            wanted = new Wanted(thread == null ? find(threadId) : thread);
            threads.put(threadId, wanted);
            filter(wanted.thread, true);
        }
        wanted.time = lastWanted;
    }

    /** For the thread that makes batches, after the samplers were cut. */
    public List<StackTraceElement[]> around(long threadId, long time, long notBefore, long notAfter) {
        List<StackTraceElement[]> stacks = new ArrayList<>();
        try {
            for (WallStacks chunk : chunks) {
                stacks.addAll(chunk.around(threadId, time, notBefore, notAfter));
            }
        } catch (IOException e) {
            return List.of(); // The snapshot still has its state and clocks.
        }
        return stacks;
    }

    /** What the stacks take that {@link #around} has given. */
    public long heldBytes() {
        return chunks.stream().mapToLong(WallStacks::resolvedBytes).sum();
    }

    /** Frees the last interval's samples. */
    public void clear() {
        chunks.clear();
    }

    void add(WallStacks chunk) {
        chunks.add(chunk);
    }

    synchronized boolean isInDemand() {
        return lastWanted != 0 && Ticker.now() - lastWanted < STAY_ON_NANOS;
    }

    synchronized boolean wasWantedSince(long time) {
        return lastWanted >= time;
    }

    /** Says whether async-profiler now runs with a thread filter. */
    synchronized void setFiltering(boolean now) {
        filtering = now;
        threads.values().forEach(wanted -> filter(wanted.thread, true));
    }

    synchronized void dropOldThreads() {
        for (Iterator<Wanted> all = threads.values().iterator(); all.hasNext(); ) {
            Wanted wanted = all.next();
            if (Ticker.now() - wanted.time > KEEP_THREAD_NANOS) {
                filter(wanted.thread, false);
                all.remove();
            }
        }
    }

    private void filter(@Nullable Thread thread, boolean sampled) {
        if (filtering && thread != null && sampled) {
            AsyncProfiler.getInstance().addThread(thread);
        } else if (filtering && thread != null) {
            AsyncProfiler.getInstance().removeThread(thread);
        }
    }

    private static @Nullable Thread find(long threadId) {
        return Daemons.platformThreads().stream()
                .filter(thread -> thread.getId() == threadId)
                .findFirst()
                .orElse(null);
    }

    private static final class Wanted {
        final @Nullable Thread thread;
        long time;

        Wanted(@Nullable Thread thread) {
            this.thread = thread;
        }
    }
}
