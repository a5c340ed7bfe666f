package dev.dwell.agent.jvm;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;

/** What the agent's parts hold of requests, and one scale for all their limits on that. */
public final class HeapBudgets {
    private final List<LongSupplier> holders = new CopyOnWriteArrayList<>();
    private volatile int halvings;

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

    public int halvings() {
        return halvings;
    }

    public void setHalvings(int times) {
        halvings = times;
    }

    /** What is left of a limit just now. */
    public long scale(long limit) {
        return limit >> halvings;
    }

    public int scale(int limit) {
        return limit >> halvings;
    }
}
