package dev.dwell.agent.request;

import java.util.Collection;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The tasks that ended since the last batch, kept so that samples can be tied to them. It is a ring in no particular
 * order: threads reserve it in blocks, and when it is full new tasks overwrite old ones.
 */
final class TaskLog {
    private static final int BLOCK = 16;

    private final Slots<Task> ring;
    private final AtomicInteger reserved = new AtomicInteger();
    private volatile int reservedAtDrain;

    /** The capacity is a power of two. */
    TaskLog(int capacity) {
        ring = new Slots<>(capacity);
    }

    /** False if this overwrote a task. */
    boolean add(Task task, Lane writer) {
        if (writer.logLeft == 0) {
            // Most virtual threads run one task, and would waste the rest of a block.
            writer.logLeft = writer.virtual ? 1 : BLOCK;
            writer.logNext = reserved.getAndAdd(writer.logLeft);
        }
        writer.logLeft--;
        int slot = writer.logNext++ & (ring.length() - 1);
        boolean free = ring.get(slot) == null;
        ring.lazySet(slot, task);
        return free;
    }

    boolean isHalfFull() {
        return reserved.get() - reservedAtDrain > ring.length() / 2;
    }

    /** Tasks that ended after {@code until} may hold samples of the next batch too, so they stay. */
    void drain(long until, Collection<Task> into) {
        reservedAtDrain = reserved.get();
        for (int slot = ring.nextTaken(0); slot < ring.length(); slot = ring.nextTaken(slot + 1)) {
            Task task = ring.get(slot);
            if (task != null) {
                into.add(task);
                if (task.end() <= until) {
                    ring.compareAndSet(slot, task, null);
                }
            }
        }
    }
}
