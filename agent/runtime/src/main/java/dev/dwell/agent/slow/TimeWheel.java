package dev.dwell.agent.slow;

import java.util.ArrayList;
import java.util.List;

/** A hashed timing wheel: scheduling costs the same however many items wait. For one thread. */
final class TimeWheel<T> {
    private final long tickNanos;
    private final List<List<Entry<T>>> buckets = new ArrayList<>();
    private long lastTick;
    private int size;

    TimeWheel(long tickNanos, int bucketCount, long now) {
        this.tickNanos = tickNanos;
        this.lastTick = now / tickNanos;
        for (int i = 0; i < bucketCount; i++) {
            buckets.add(new ArrayList<>());
        }
    }

    /** The item is released at the first tick to come that is not before {@code due}. */
    void schedule(T item, long due) {
        long tick = Math.max(lastTick + 1, (due + tickNanos - 1) / tickNanos);
        bucket(tick).add(new Entry<>(item, tick));
        size++;
    }

    /** Turns the wheel to {@code now}, however many ticks that is, and returns what is due. */
    List<T> advance(long now) {
        long target = now / tickNanos;
        List<T> due = new ArrayList<>();
        for (long tick = Math.max(lastTick + 1, target - buckets.size() + 1); size > 0 && tick <= target; tick++) {
            bucket(tick).removeIf(entry -> entry.tick <= target && due.add(entry.item));
        }
        size -= due.size();
        lastTick = Math.max(lastTick, target);
        return due;
    }

    long lastTickTime() {
        return lastTick * tickNanos;
    }

    long nextTickTime() {
        return (lastTick + 1) * tickNanos;
    }

    private List<Entry<T>> bucket(long tick) {
        return buckets.get((int) (tick % buckets.size()));
    }

    private static final class Entry<T> {
        final T item;
        final long tick;

        Entry(T item, long tick) {
            this.item = item;
            this.tick = tick;
        }
    }
}
