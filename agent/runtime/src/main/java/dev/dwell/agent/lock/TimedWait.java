package dev.dwell.agent.lock;

import dev.dwell.agent.request.Task;
import dev.dwell.agent.stack.CallStack;
import dev.dwell.agent.stack.Origin;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/** One thread's wait for a lock, as a hook saw it. */
public final class TimedWait {
    private static final AtomicLongFieldUpdater<TimedWait> FROM =
            AtomicLongFieldUpdater.newUpdater(TimedWait.class, "from");
    private static final long ENDED = Long.MAX_VALUE;
    private static final int UNSHARED_FRAME_BYTES = 52;

    public final Thread thread;

    /** Null for a monitor, since the JVM does not tell which one a virtual thread waits for. */
    public final @Nullable Class<?> lockClass;

    public final @Nullable Task task;

    private @Nullable Origin place;
    private @Nullable CallStack stack;

    /** Its place among the open waits, or -1. */
    int slot = -1;

    /** The start of the part that has not been counted. */
    private volatile long from;

    TimedWait(Thread thread, @Nullable Class<?> lockClass, @Nullable Task task, long now) {
        this.thread = thread;
        this.lockClass = lockClass;
        this.task = task;
        FROM.lazySet(this, now);
    }

    /** Whether a park on an object of this class is one that async-profiler counts as a wait for a lock. */
    public static boolean isSampledLock(String className) {
        return className.startsWith("java.util.concurrent.locks.Reentrant")
                || className.startsWith("java.util.concurrent.Semaphore");
    }

    /** For the thread that waited, while it is still in the method that did. */
    public void setStackHere() {
        place = new Origin();
    }

    public void setStack(CallStack frames) {
        stack = frames;
    }

    public @Nullable CallStack stack() {
        return place == null ? stack : place.read();
    }

    /** What the stack takes that the thread which ended the wait has set. */
    long stackBytes() {
        return place != null ? place.bytes() : stack == null ? 0 : (long) UNSHARED_FRAME_BYTES * stack.frames.length;
    }

    public boolean hasEnded() {
        return from == ENDED;
    }

    /** Returns the start of the last part. */
    long end() {
        return FROM.getAndSet(this, ENDED);
    }

    /** Takes the part up to now and returns its start; 0 if the wait has ended, or that part began after {@code latest}. */
    long cut(long latest, long now) {
        long start = from;
        return start <= latest && FROM.compareAndSet(this, start, now) ? start : 0;
    }
}
