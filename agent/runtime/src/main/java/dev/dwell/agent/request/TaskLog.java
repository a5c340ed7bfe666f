package dev.dwell.agent.request;

import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.jvm.HeapShare;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that samples may have to be tied to. Those that have ended are in a ring in no particular order: threads
 * reserve it in blocks, and when it is full new tasks overwrite old ones.
 */
public final class TaskLog {
    /** A logged task keeps its request and trace ids alive. */
    private static final int TASK_BYTES = 300;

    private static final int MAX_TASKS = 1 << 17;
    private static final int BLOCK = 16;

    /** Past this size a request's name and labels count against a budget of their own. */
    private static final int USUAL_TEXT_BYTES = 512;

    private static final long MAX_TEXT_BYTES = HeapShare.atMost(64 << 20);

    private final Queue<Lane> platformLanes;
    private final OpenRequests open;
    private final HeapBudgets budgets;
    private final Health health;
    private final Slots<Task> ring;
    private final AtomicInteger reserved = new AtomicInteger();
    private final AtomicLong textBytes = new AtomicLong();
    private volatile int reservedAtDrain;
    private volatile @Nullable Supplier<@Nullable ByteBuffer> lastSamples;

    TaskLog(Queue<Lane> platformLanes, OpenRequests open, HeapBudgets budgets, Health health) {
        this.budgets = budgets;
        this.platformLanes = platformLanes;
        this.open = open;
        this.health = health;
        ring = new Slots<>(Integer.highestOneBit(HeapShare.count(1024, MAX_TASKS, TASK_BYTES)));
    }

    long heldBytes() {
        long tasks = Math.min(reserved.get() - reservedAtDrain, budgets.scale(ring.length()));
        return tasks * TASK_BYTES + Math.min(textBytes.get(), budgets.scale(MAX_TEXT_BYTES));
    }

    /** For before a sampler starts that may leave no trace on the threads that it samples. */
    public void keepAll() {
        lastSamples = null;
    }

    /**
     * From now on, leaves out a platform thread's tasks that no sample fell into, which is nearly all of them.
     *
     * @param lastSampleOfThisThread gives the memory in which the sampler keeps the {@code System.nanoTime} of the
     *     calling thread's last sample; null if there is no sampler
     */
    public void keepSampled(Supplier<@Nullable ByteBuffer> lastSampleOfThisThread) {
        lastSamples = lastSampleOfThisThread;
    }

    /** @param closer the calling thread's */
    void ended(Task task, Lane closer) {
        Supplier<@Nullable ByteBuffer> source = lastSamples;
        if (source == null || closer.virtual || !task.ranOn(closer) || closer.mayBeSampledSince(task.start(), source)) {
            add(task, closer);
        }
    }

    private boolean hasRoomForTextOf(TrackedRequest request) {
        long bytes = request.isInTaskLog ? 0 : request.estimateTextBytes();
        request.isInTaskLog = bytes <= USUAL_TEXT_BYTES || textBytes.addAndGet(bytes) <= budgets.scale(MAX_TEXT_BYTES);
        return request.isInTaskLog;
    }

    private void add(Task task, Lane writer) {
        if (!hasRoomForTextOf(task.request)) {
            health.dropped(Drop.SCOPES, 1);
            return;
        }
        if (writer.logLeft == 0) {
            // Most virtual threads run one task, and would waste the rest of a block.
            writer.logLeft = writer.virtual ? 1 : BLOCK;
            writer.logNext = reserved.getAndAdd(writer.logLeft);
        }
        writer.logLeft--;
        int slot = writer.logNext++ & (budgets.scale(ring.length()) - 1);
        boolean taken = ring.get(slot) != null;
        ring.lazySet(slot, task);
        if (taken && writer.virtual) {
            health.dropped(Drop.SCOPES, 1);
        } else if (taken) {
            writer.countOverwrite();
        }
    }

    /** Whether tasks end so fast that the next batch should come early. A lowered limit brings none: on a full heap batches are dear. */
    public boolean isHalfFull() {
        return reserved.get() - reservedAtDrain > ring.length() / 2 || textBytes.get() > MAX_TEXT_BYTES / 2;
    }

    /** The tasks that were kept since the last call, and those that still run. One may be listed twice. */
    public List<Task> drain(long until) {
        // Running tasks first: one that ends in between is then found in the ring.
        List<Task> tasks = running(until);
        reservedAtDrain = reserved.get();
        textBytes.set(0);
        for (int slot = ring.nextTaken(0); slot < ring.length(); slot = ring.nextTaken(slot + 1)) {
            Task task = ring.get(slot);
            if (task != null) {
                tasks.add(task);
                // One that ended later may hold samples of the next batch too.
                if (task.end() <= until) {
                    ring.compareAndSet(slot, task, null);
                }
            }
        }
        platformLanes.forEach(lane -> health.dropped(Drop.SCOPES, lane.overwritesSinceLast()));
        platformLanes.removeIf(lane -> !lane.thread.isAlive());
        return tasks;
    }

    private List<Task> running(long until) {
        List<Task> tasks = new ArrayList<>();
        for (Lane lane : platformLanes) {
            for (Task task = lane.top; task != null; task = task.beneath) {
                tasks.add(task);
                if (task.place != null && task.request.isLongOver(until)) {
                    task.close();
                }
            }
        }
        for (TrackedRequest request : open.list()) {
            for (Task task : request.tasks()) {
                if (task.isRunning() && task.lane().virtual) {
                    tasks.add(task);
                }
            }
        }
        return tasks;
    }
}
