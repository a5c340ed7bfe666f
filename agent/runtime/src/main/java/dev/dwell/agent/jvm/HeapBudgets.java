package dev.dwell.agent.jvm;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;

/**
 * What the agent's parts hold of requests, and one scale for all their limits on that. A heap that is filling makes requests
 * slow, so the agent has most to remember just when there is least room. The limits are therefore halved ahead of need: once
 * for a heap that is three quarters full, and again each time the free part halves.
 */
public final class HeapBudgets {
    public static final int MOST_HALVINGS = 4;

    public final long heapBytes;

    private final List<LongSupplier> holders = new CopyOnWriteArrayList<>();
    private volatile long freeBytes;
    private volatile int halvingsForRoom;
    private volatile int leastHalvings;

    public HeapBudgets(long heapBytes) {
        this.heapBytes = heapBytes;
        this.freeBytes = heapBytes;
    }

    /** @param heldBytes a part's estimate, which the profiler's thread asks for several times a second */
    public void add(LongSupplier heldBytes) {
        holders.add(heldBytes);
    }

    public long heldBytes() {
        long sum = 0;
        for (LongSupplier holder : holders) {
            sum += holder.getAsLong();
        }
        return sum;
    }

    /**
     * For just after each collection. The profiler's thread would be too late: on a full heap, a batch can take it seconds.
     *
     * @param liveBytes negative if unknown
     */
    public void setLiveBytes(long liveBytes) {
        long free = heapBytes - Math.max(0, liveBytes);
        int halvings = 0;
        while (halvings < MOST_HALVINGS && free < (heapBytes >> (2 + halvings))) {
            halvings++;
        }
        freeBytes = free;
        halvingsForRoom = halvings;
    }

    public long freeBytes() {
        return freeBytes;
    }

    /** Halves the limits so often, however much of the heap is free. */
    public void setLeastHalvings(int times) {
        leastHalvings = times;
    }

    public int halvings() {
        return Math.max(leastHalvings, halvingsForRoom);
    }

    /** What is left of a limit just now. */
    public long scale(long limit) {
        return limit >> halvings();
    }

    public int scale(int limit) {
        return limit >> halvings();
    }
}
