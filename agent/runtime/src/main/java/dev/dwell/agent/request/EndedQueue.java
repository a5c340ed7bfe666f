package dev.dwell.agent.request;

import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.BoundedQueue;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.jvm.HeapShare;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Carries ended slow requests and outliers to the watchdog. They pile up here while a batch is being written. */
final class EndedQueue {
    private static final long MAX_BYTES = HeapShare.atMost(32 << 20);

    private final BoundedQueue<TrackedRequest> slow = new BoundedQueue<>(8192);
    private final BoundedQueue<TrackedRequest> inTail = new BoundedQueue<>(256);
    private final HeapBudgets budgets;
    private final Health health;

    /** Of all that were added since it was last empty. */
    private final AtomicLong bytes = new AtomicLong();

    EndedQueue(HeapBudgets budgets, Health health) {
        this.budgets = budgets;
        this.health = health;
        budgets.add(bytes::get);
    }

    /** The second half of the room is for slow requests alone, and without their own stack traces. */
    void offer(TrackedRequest request, boolean isSlow) {
        long most = budgets.scale(MAX_BYTES);
        long held = bytes.get();
        if (held > most / 2) {
            request.forgetOrigins();
        }
        if (isSlow ? held <= most && slow.offer(request) : held <= most / 2 && inTail.offer(request)) {
            bytes.addAndGet(request.estimateBytes());
        } else {
            health.dropped(Drop.SLOW_REQUESTS, isSlow ? 1 : 0);
            request.forgetDetails();
        }
    }

    /** Slow ones first. For one thread at a time. */
    @Nullable
    TrackedRequest poll() {
        TrackedRequest next = slow.poll();
        next = next == null ? inTail.poll() : next;
        if (next == null) {
            bytes.set(0);
        }
        return next;
    }
}
