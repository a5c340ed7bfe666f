package dev.dwell.agent.request;

import dev.dwell.agent.call.CallLog;
import dev.dwell.agent.jvm.Proc;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One application thread's state. Only that thread writes it. */
public final class Lane {
    private static final AtomicReferenceFieldUpdater<Lane, @Nullable Task> TOP =
            AtomicReferenceFieldUpdater.newUpdater(Lane.class, Task.class, "top");
    private static final AtomicLongFieldUpdater<Lane> OVERWRITES =
            AtomicLongFieldUpdater.newUpdater(Lane.class, "overwrites");
    private static final long NANOS_PER_STACK = 2_000_000;
    private static final int STACK_BURST = 16;

    public final Thread thread;
    public final long threadId;
    public final boolean virtual;

    /** The kernel's id of the thread; 0 if it has none to keep. */
    public final int nativeId;

    /** Its name when it was first seen. Some pools rename a thread for each task. */
    public final String threadName;

    /** The innermost task. Any thread may end a task, so it may be over. */
    volatile @Nullable Task top;

    /** Where this thread last found room in the table of open requests. */
    int slotHint;

    /** The part of the task log that this thread has reserved. */
    int logNext;

    int logLeft;

    /** How long the server's task that it runs had waited, until a request begins and takes that over. */
    long arrivalNanos;

    /** The event loop that it had waited for; null for a pool. */
    @Nullable
    String arrivalLoop;

    private final RateLimit stacks = new RateLimit(NANOS_PER_STACK, STACK_BURST);
    private final RateLimit callers = new RateLimit(NANOS_PER_STACK, CallLog.MAX_NAMES);

    /** Tasks that this thread overwrote in the log. That happens at the highest rates, where a shared counter costs most. */
    private volatile long overwrites;

    /** The one field that the profiler's thread writes. */
    private long overwritesReported;

    /** The sampler frees this memory when the thread ends, so no other thread may read it. */
    private @Nullable ByteBuffer lastSample;

    /** When it got that memory, which tells nothing of earlier samples. */
    private long lastSampleFrom;

    Lane(Thread thread) {
        this.thread = thread;
        this.threadId = thread.getId();
        this.virtual = isVirtual(thread);
        this.nativeId = virtual ? 0 : Proc.currentThreadId();
        this.threadName = thread.getName();
        this.slotHint = (int) ((threadId * 0x9E3779B97F4A7C15L) >>> 33);
    }

    public static boolean isVirtual(Thread thread) {
        return thread.getClass().getName().endsWith("VirtualThread");
    }

    public void forgetArrival() {
        arrivalNanos = 0;
        arrivalLoop = null;
    }

    void push(@Nullable Task task) {
        TOP.lazySet(this, task);
    }

    @Nullable
    Task current() {
        Task task = top;
        while (task != null && task.end() != 0) {
            task = task.beneath;
        }
        return task;
    }

    /** @param source as for {@link TaskLog#keepSampled} */
    boolean mayBeSampledSince(long time, Supplier<@Nullable ByteBuffer> source) {
        if (lastSample == null) {
            lastSample = source.get();
            lastSampleFrom = Ticker.now();
        }
        return lastSample != null && Math.max(lastSampleFrom, Ticker.fromNanoTime(lastSample.getLong(0))) >= time;
    }

    void countOverwrite() {
        OVERWRITES.lazySet(this, overwrites + 1);
    }

    long overwritesSinceLast() {
        long fresh = overwrites - overwritesReported;
        overwritesReported += fresh;
        return fresh;
    }

    /** Filling in a stack trace takes microseconds, so a thread may do it only so often. */
    boolean mayCaptureStack(long now) {
        return stacks.allows(now);
    }

    /** The same for calls. Their burst covers one request's names, however quickly they follow each other. */
    boolean mayCaptureCaller(long now) {
        return callers.allows(now);
    }
}
