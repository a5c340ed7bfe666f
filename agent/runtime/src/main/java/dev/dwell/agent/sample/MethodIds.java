package dev.dwell.agent.sample;

import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;

/**
 * Bounds the native memory of method ids. async-profiler has the JVM make one for each method of each class that loads,
 * also while it samples nothing, and before JDK 26 the JVM never frees them (JDK-8268406). It stops when its counter passes
 * a fixed limit, which is worth gigabytes. So the counter is kept just below that limit, by what the budget still allows.
 */
final class MethodIds {
    /** async-profiler's counter, and the value past which it makes no more ids. */
    static final String COUNTER = "_ZL17_jmethod_id_count";

    static final int LIMIT = 65_536_000;

    private static final int METHOD_BYTES = 8;
    private static final int CLASS_BYTES = 112;

    /** What an id costs in a class of two methods, such as a lambda's. It is assumed for those that are yet to come. */
    private static final int DEAREST_BYTES = METHOD_BYTES + CLASS_BYTES / 2;

    private final long budgetBytes;
    private final IntUnaryOperator exchangeCounter;
    private final LongSupplier loadedClasses;
    private long made;
    private int lastSet;
    private boolean ranOut;

    /**
     * @param exchangeCounter sets the counter, and returns what it was
     * @param loadedClasses counts all that async-profiler has met, also those that were unloaded since
     */
    MethodIds(long budgetBytes, IntUnaryOperator exchangeCounter, LongSupplier loadedClasses) {
        this.budgetBytes = budgetBytes;
        this.exchangeCounter = exchangeCounter;
        this.loadedClasses = loadedClasses;
    }

    /** The allowance holds until the next call, and so also after the agent has stopped. */
    void renewAllowance() {
        long spent = made * METHOD_BYTES + loadedClasses.getAsLong() * CLASS_BYTES;
        int next = LIMIT + 1 - (int) (Math.max(0, budgetBytes - spent) / DEAREST_BYTES);
        int counted = exchangeCounter.applyAsInt(next);
        made += counted - lastSet;
        lastSet = next;
        ranOut |= counted > LIMIT;
    }

    /** Whether some classes may have no ids, so that samples cannot name their methods. */
    boolean ranOut() {
        return ranOut;
    }
}
