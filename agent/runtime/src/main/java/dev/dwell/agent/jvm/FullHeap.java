package dev.dwell.agent.jvm;

import org.jspecify.annotations.Nullable;

/**
 * Tells the agent's threads to rest while the heap is full. The JVM collects the whole heap twice before it refuses an
 * allocation, so threads that kept trying would never let the application run. Only the rare try here allocates.
 */
public final class FullHeap {
    private static final long FIRST_REST_NANOS = 1_000_000_000L;
    private static final long LONGEST_REST_NANOS = 32_000_000_000L;
    private static final long ROOM_BYTES = HeapShare.atMost(8 << 20);

    /** Serial and Parallel still give out scraps of a full heap, at a collection each. */
    private static final int TRY_BYTES = 256 << 10;

    private static final HeapCanary CANARY = new HeapCanary();

    private static volatile boolean exiting;
    private static volatile @Nullable Listener listener;
    private static boolean resting;
    private static long restNanos = FIRST_REST_NANOS;
    private static long nextTry;

    /** Free bytes that the collector could not give out, such as those of a survivor space. */
    private static long unusableBytes;

    /** Told when a rest begins and ends. It must not allocate. */
    public interface Listener {
        void heapIsFull(boolean full);
    }

    private FullHeap() {}

    public static void setListener(@Nullable Listener only) {
        listener = only;
    }

    /** The last batch is tried whatever it costs, and the exit does not wait for room. */
    public static void exiting() {
        exiting = true;
    }

    static boolean mustRest() {
        return CANARY.isCleared() && !exiting && isFull();
    }

    private static synchronized boolean isFull() {
        if (!CANARY.isCleared()) {
            return false;
        }
        if (HeapShare.freeBytes() >= unusableBytes + ROOM_BYTES) {
            restNanos = FIRST_REST_NANOS;
        } else if (!resting) {
            return rest();
        } else if (System.nanoTime() - nextTry < 0) {
            return true;
        }
        try {
            // What an idle application has let go of counts as used until somebody allocates.
            CANARY.renew(TRY_BYTES);
        } catch (OutOfMemoryError e) {
            unusableBytes = HeapShare.freeBytes();
            return rest();
        }
        unusableBytes = 0;
        setResting(false);
        return false;
    }

    private static boolean rest() {
        nextTry = System.nanoTime() + restNanos;
        restNanos = Math.min(LONGEST_REST_NANOS, 2 * restNanos);
        setResting(true);
        return true;
    }

    private static void setResting(boolean now) {
        Listener told = listener;
        if (told != null && resting != now) {
            told.heapIsFull(now);
        }
        resting = now;
    }
}
