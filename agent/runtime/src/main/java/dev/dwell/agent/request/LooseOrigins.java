package dev.dwell.agent.request;

import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.agent.stack.Origin;
import java.lang.ref.WeakReference;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the stack traces of hand-overs that are in no request's list of tasks, such as a future's stages. Nothing tells how
 * long those will be held, so only the newest keep their frames.
 */
final class LooseOrigins {
    private static final long MAX_BYTES = HeapShare.atMost(32 << 20);

    private final HeapBudgets budgets;
    private final Queue<Entry> entries = new ConcurrentLinkedQueue<>();
    private final AtomicLong bytes = new AtomicLong();

    LooseOrigins(HeapBudgets budgets) {
        this.budgets = budgets;
    }

    void add(@Nullable Origin origin) {
        if (origin == null) {
            return;
        }
        Entry fresh = new Entry(origin);
        entries.add(fresh);
        long held = bytes.addAndGet(fresh.bytes);
        while (held > budgets.scale(MAX_BYTES)) {
            Entry oldest = entries.poll();
            if (oldest == null) {
                return;
            }
            held = bytes.addAndGet(-oldest.bytes);
            Origin stillHeld = oldest.get();
            if (stillHeld != null) {
                stillHeld.forget();
            }
        }
    }

    private static final class Entry extends WeakReference<Origin> {
        final int bytes;

        Entry(Origin origin) {
            super(origin);
            bytes = origin.bytes();
        }
    }
}
