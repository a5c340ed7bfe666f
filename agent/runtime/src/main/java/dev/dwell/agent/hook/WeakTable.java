package dev.dwell.agent.hook;

import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.agent.request.Slots;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Remembers something about the application's objects without adding a field to them or keeping them alive. It takes no
 * lock. It begins with few slots, which stay in the processor's caches, and gets its whole capacity when those are
 * crowded. Where all the slots that a key may take are in use even then, a new entry displaces an old one.
 */
public final class WeakTable<V> {
    private static final int PROBES = 8;
    private static final int FEW_SLOTS = 64;
    private static final int SLOTS_ON_ANY_HEAP = 4096;

    /** A value outlives its key until it is swept or displaced, and many keep a request alive. */
    static final int BYTES_PER_SLOT = 200;

    @SuppressWarnings("rawtypes")
    private static final AtomicReferenceFieldUpdater<WeakTable, Slots> NEWEST =
            AtomicReferenceFieldUpdater.newUpdater(WeakTable.class, Slots.class, "newest");

    private final int capacity;
    private final Predicate<V> spent;
    private final Slots<Entry<V>> few = new Slots<>(FEW_SLOTS + PROBES);

    /** Where entries are added. Those in the few slots stay there. */
    private volatile Slots<Entry<V>> newest = few;

    /** The capacity is a power of two. A small heap gets less. */
    public WeakTable(int capacity) {
        this(capacity, value -> false);
    }

    /** @param spent says which values give up their slots first */
    WeakTable(int capacity, Predicate<V> spent) {
        this.capacity =
                Integer.highestOneBit(HeapShare.count(Math.min(capacity, SLOTS_ON_ANY_HEAP), capacity, BYTES_PER_SLOT));
        this.spent = spent;
    }

    public @Nullable V get(Object key) {
        int hash = System.identityHashCode(key);
        Slots<Entry<V>> slots = newest;
        V value = get(few, key, hash);
        return value != null || slots == few ? value : get(slots, key, hash);
    }

    private @Nullable V get(Slots<Entry<V>> slots, Object key, int hash) {
        for (int slot = first(slots, hash), end = slot + PROBES; slot < end; slot++) {
            Entry<V> entry = slots.get(slot);
            if (entry != null && entry.isOf(key, hash)) {
                return entry.value;
            }
        }
        return null;
    }

    /** A key may be added several times; each removal then takes one of its values. Returns what was displaced, if any. */
    public @Nullable V add(Object key, V value) {
        return add(new Entry<>(key, System.identityHashCode(key), value));
    }

    private @Nullable V add(Entry<V> fresh) {
        Slots<Entry<V>> slots = newest;
        int first = first(slots, fresh.hash);
        int victim = -1;
        for (int slot = first; slot < first + PROBES; slot++) {
            Entry<V> entry = slots.get(slot);
            if ((entry == null || entry.get() == null) && slots.compareAndSet(slot, entry, fresh)) {
                return null;
            }
            victim = entry != null && spent.test(entry.value) ? slot : victim;
        }
        if (slots == few) {
            NEWEST.compareAndSet(this, few, new Slots<>(capacity + PROBES));
            return add(fresh);
        }
        Entry<V> old =
                slots.getAndSet(victim < 0 ? first + ThreadLocalRandom.current().nextInt(PROBES) : victim, fresh);
        return old == null ? null : old.value;
    }

    public void forEach(BiConsumer<Object, V> action) {
        for (Slots<Entry<V>> slots : all()) {
            for (int slot = slots.nextTaken(0); slot < slots.length(); slot = slots.nextTaken(slot + 1)) {
                Entry<V> entry = slots.get(slot);
                Object key = entry == null ? null : entry.get();
                if (entry != null && key != null) {
                    action.accept(key, entry.value);
                }
            }
        }
    }

    /** Lets go of the values whose keys were collected, and of those that are stale. Returns how many it keeps. */
    int sweep(Predicate<V> stale, Consumer<V> gone) {
        int kept = 0;
        for (Slots<Entry<V>> slots : all()) {
            for (int slot = slots.nextTaken(0); slot < slots.length(); slot = slots.nextTaken(slot + 1)) {
                Entry<V> entry = slots.get(slot);
                if (entry != null
                        && (entry.get() == null || stale.test(entry.value))
                        && slots.compareAndSet(slot, entry, null)) {
                    gone.accept(entry.value);
                } else {
                    kept++;
                }
            }
        }
        return kept;
    }

    /** The most that it can hold. */
    int slotCount() {
        return few.length() + capacity + PROBES;
    }

    private List<Slots<Entry<V>>> all() {
        Slots<Entry<V>> slots = newest;
        return slots == few ? List.of(few) : List.of(few, slots);
    }

    public @Nullable V remove(Object key) {
        return remove(key, this, (value, table) -> true);
    }

    /** Takes one of the key's values that fits. The test gets its argument from here, so that it need not be allocated. */
    <A> @Nullable V remove(Object key, A argument, BiPredicate<V, A> fits) {
        int hash = System.identityHashCode(key);
        Slots<Entry<V>> slots = newest;
        V value = remove(few, key, hash, argument, fits);
        return value != null || slots == few ? value : remove(slots, key, hash, argument, fits);
    }

    private <A> @Nullable V remove(Slots<Entry<V>> slots, Object key, int hash, A argument, BiPredicate<V, A> fits) {
        for (int slot = first(slots, hash), end = slot + PROBES; slot < end; slot++) {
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

    private static int first(Slots<?> slots, int hash) {
        return hash & (slots.length() - PROBES - 1);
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
