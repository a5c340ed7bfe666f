package dev.dwell.agent.request;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * An atomic array that is mostly empty and often searched. Until the JIT compiler gets to it, searching an
 * {@code AtomicReferenceArray} takes ten times as long.
 */
public final class Slots<T> {
    private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);

    private final @Nullable Object[] slots;

    public Slots(int length) {
        slots = new Object[length];
    }

    public int length() {
        return slots.length;
    }

    @SuppressWarnings("unchecked")
    public @Nullable T get(int slot) {
        return (T) SLOT.getVolatile(slots, slot);
    }

    public void lazySet(int slot, @Nullable T value) {
        SLOT.setRelease(slots, slot, value);
    }

    @SuppressWarnings("unchecked")
    public @Nullable T getAndSet(int slot, T value) {
        return (T) SLOT.getAndSet(slots, slot, value);
    }

    public boolean compareAndSet(int slot, @Nullable T expected, @Nullable T value) {
        return SLOT.compareAndSet(slots, slot, expected, value);
    }

    /** The first slot from this one on that is not empty, or the length. One that is filled meanwhile may be missed. */
    public int nextTaken(int from) {
        return nextTaken(from, slots.length);
    }

    int nextTaken(int from, int end) {
        VarHandle.acquireFence();
        var all = slots;
        int slot = from;
        while (slot < end && all[slot] == null) {
            slot++;
        }
        return slot;
    }
}
