package dev.dwell.agent.hook;

import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * The classes that the weaver has decided on, as a Bloom filter: it takes no lock, holds no loader and never grows. With
 * 20,000 classes in it, about one other class in 700 is taken for seen.
 */
final class SeenClasses {
    private static final int HASH_BITS = 20;
    private static final int MASK = (1 << HASH_BITS) - 1;

    private final AtomicLongArray words = new AtomicLongArray((1 << HASH_BITS) / Long.SIZE);

    void add(@Nullable ClassLoader loader, String name) {
        long hash = hash(loader, name);
        set((int) hash & MASK);
        set((int) (hash >>> HASH_BITS));
    }

    boolean contains(@Nullable ClassLoader loader, String name) {
        long hash = hash(loader, name);
        return isSet((int) hash & MASK) && isSet((int) (hash >>> HASH_BITS));
    }

    private void set(int bit) {
        long word;
        do {
            word = words.get(bit / Long.SIZE);
        } while (!words.compareAndSet(bit / Long.SIZE, word, word | 1L << bit));
    }

    private boolean isSet(int bit) {
        return (words.get(bit / Long.SIZE) & 1L << bit) != 0;
    }

    /** Two bits' numbers. */
    private static long hash(@Nullable ClassLoader loader, String name) {
        long both = ((long) System.identityHashCode(loader) << 32) + name.hashCode();
        return (both * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - 2 * HASH_BITS);
    }
}
