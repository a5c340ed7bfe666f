package dev.dwell.agent.jvm;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Carries things from the application's threads to the agent's, and nobody waits. An element is added in one step. In a ring
 * buffer, a thread that ran out of heap or stack between claiming a slot and filling it would leave the reader stuck for good.
 */
public final class BoundedQueue<T> {
    private final Queue<T> elements = new ConcurrentLinkedQueue<>();
    private final AtomicInteger size = new AtomicInteger();
    private final int capacity;

    public BoundedQueue(int capacity) {
        this.capacity = capacity;
    }

    /** False if it is full. Threads that offer at the same moment may each add one too many. */
    public boolean offer(T element) {
        if (size.get() >= capacity) {
            return false;
        }
        elements.add(element);
        size.incrementAndGet();
        return true;
    }

    public @Nullable T poll() {
        T element = elements.poll();
        if (element != null) {
            size.decrementAndGet();
        }
        return element;
    }

    /** Takes out what it holds now, oldest first. */
    public List<T> drain() {
        List<T> taken = new ArrayList<>();
        for (int left = size.get(); left > 0; left--) {
            T element = poll();
            if (element != null) {
                taken.add(element);
            }
        }
        return taken;
    }
}
