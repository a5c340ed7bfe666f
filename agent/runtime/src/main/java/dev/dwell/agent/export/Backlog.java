package dev.dwell.agent.export;

import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import java.lang.ref.SoftReference;
import java.util.Deque;
import java.util.LinkedList;
import org.jspecify.annotations.Nullable;

/** The batches that wait to be sent. They are softly held, so the JVM frees them before it would run out of heap. */
final class Backlog {
    private final long capacityBytes;
    private final Health health;

    /** An {@code ArrayDeque} that runs out of heap as it grows is left both empty and with a first element. */
    @SuppressWarnings("JdkObsolete")
    private final Deque<Kept> batches = new LinkedList<>();

    private long bytes;

    Backlog(long capacityBytes, Health health) {
        this.capacityBytes = capacityBytes;
        this.health = health;
    }

    /** The oldest give way. The newest is kept whatever its size. */
    synchronized void add(byte[] batch) {
        batches.add(new Kept(batch));
        bytes += batch.length;
        while (bytes > capacityBytes && batches.size() > 1) {
            bytes -= batches.remove().length;
            health.dropped(Drop.BATCHES, 1);
        }
    }

    synchronized byte @Nullable [] takeOldest() {
        for (Kept oldest = batches.peek(); oldest != null; oldest = batches.peek()) {
            byte[] batch = oldest.get();
            if (batch != null) {
                remove(oldest);
                return batch;
            }
            forgetFreed();
        }
        return null;
    }

    synchronized @Nullable Kept newest() {
        return batches.peekLast();
    }

    synchronized int size() {
        return batches.size();
    }

    synchronized void remove(Kept batch) {
        bytes -= batches.remove(batch) ? batch.length : 0;
    }

    /** Reading a soft reference also renews it, so a JVM with room to spare does not free it for its age. */
    synchronized void forgetFreed() {
        batches.removeIf(batch -> {
            boolean freed = batch.get() == null;
            if (freed) {
                bytes -= batch.length;
                health.dropped(Drop.FREED_BATCHES, 1);
            }
            return freed;
        });
    }

    static final class Kept extends SoftReference<byte[]> {
        final int length;

        private Kept(byte[] batch) {
            super(batch);
            length = batch.length;
        }
    }
}
