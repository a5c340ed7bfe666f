package dev.dwell.agent.call;

import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.agent.stack.Origin;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** What the calls of all endpoints may hold together: names, and for a new name a stack trace until the next batch. */
public final class EndpointCallBudget {
    private static final int MAX_NAMES = HeapShare.count(500, 5000, 3200);
    private static final long MAX_ORIGIN_BYTES = HeapShare.atMost(16 << 20);

    private final HeapBudgets budgets;
    private final AtomicInteger names = new AtomicInteger();
    private final AtomicLong originBytes = new AtomicLong();

    public EndpointCallBudget(HeapBudgets budgets) {
        this.budgets = budgets;
        budgets.add(originBytes::get);
    }

    boolean hasRoomForName() {
        return names.get() < MAX_NAMES;
    }

    boolean areNamesScarce() {
        return names.get() > MAX_NAMES / 2;
    }

    void addNames(int count) {
        names.addAndGet(count);
    }

    /** False if there is no room for it. */
    boolean keep(Origin origin) {
        boolean fits = originBytes.get() < budgets.scale(MAX_ORIGIN_BYTES);
        if (fits) {
            originBytes.addAndGet(origin.bytes());
        }
        return fits;
    }

    /** For when every endpoint has been drained. */
    public void originsWereRead() {
        originBytes.set(0);
    }
}
