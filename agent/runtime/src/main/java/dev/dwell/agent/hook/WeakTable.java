package dev.dwell.agent.hook;

import java.lang.ref.WeakReference;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Remembers something about the application's objects without adding a field to them or keeping them alive. It has a
 * fixed size and takes no lock. Where a key's few slots are all in use, a new entry displaces an old one.
 */
public final class WeakTable<V> {
    private static final int PROBES = 8;

    private final AtomicReferenceArray<@Nullable Entry<V>> slots;
    private final int mask;
    private final Predicate<V> spent;

    /** The capacity is a power of two. */
    public WeakTable(int capacity) {
        this(capacity, value -> false);
    }

    /** @param spent says which values give up their slots first */
    WeakTable(int capacity, Predicate<V> spent) {
        this.spent = spent;
        slots = new AtomicReferenceArray<>(capacity + PROBES);
        mask = capacity - 1;
    }

    public @Nullable V get(Object key) {
        int hash = System.identityHashCode(key);
        for (int slot = first(hash), end = slot + PROBES; slot < end; slot++) {
            Entry<V> entry = slots.get(slot);
            if (entry != null && entry.isOf(key, hash)) {
                return entry.value;
            }
        }
        return null;
    }

    /** A key may be added several times; each removal then takes one of its values. Returns what was displaced, if any. */
    public @Nullable V add(Object key, V value) {
        int hash = System.identityHashCode(key);
        Entry<V> fresh = new Entry<>(key, hash, value);
        int victim = -1;
        for (int slot = first(hash), end = slot + PROBES; slot < end; slot++) {
            Entry<V> entry = slots.get(slot);
            if ((entry == null || entry.get() == null) && slots.compareAndSet(slot, entry, fresh)) {
                return null;
            }
            victim = entry != null && spent.test(entry.value) ? slot : victim;
        }
        Entry<V> old = slots.getAndSet(
                victim < 0 ? first(hash) + ThreadLocalRandom.current().nextInt(PROBES) : victim, fresh);
        return old == null ? null : old.value;
    }

    public void forEach(BiConsumer<Object, V> action) {
        for (int slot = 0; slot < slots.length(); slot++) {
            Entry<V> entry = slots.getPlain(slot);
            Object key = entry == null ? null : entry.get();
            if (entry != null && key != null) {
                action.accept(key, entry.value);
            }
        }
    }

    /** Lets go of the values whose keys were collected. */
    void sweep(Consumer<V> gone) {
        for (int slot = 0; slot < slots.length(); slot++) {
            Entry<V> entry = slots.getPlain(slot);
            if (entry != null && entry.get() == null && slots.compareAndSet(slot, entry, null)) {
                gone.accept(entry.value);
            }
        }
    }

    public @Nullable V remove(Object key) {
        return remove(key, this, (value, table) -> true);
    }

    /** Takes one of the key's values that fits. The test gets its argument from here, so that it need not be allocated. */
    <A> @Nullable V remove(Object key, A argument, BiPredicate<V, A> fits) {
        int hash = System.identityHashCode(key);
        for (int slot = first(hash), end = slot + PROBES; slot < end; slot++) {
            Entry<V> entry = slots.get(slot);
            if (entry != null
                    && entry.isOf(key, hash)
                    && fits.test(entry.value, argument)
                    && slots.compareAndSet(slot, entry, null)) {
                return entry.value;
            }
        }
        return null;
    }

    private int first(int hash) {
        return hash & mask;
    }

    private static final class Entry<V> extends WeakReference<Object> {
        final int hash;
        final V value;

        Entry(Object key, int hash, V value) {
            super(key);
            this.hash = hash;
            this.value = value;
        }

        boolean isOf(Object key, int keyHash) {
            return hash == keyHash && get() == key;
        }
    }
}
