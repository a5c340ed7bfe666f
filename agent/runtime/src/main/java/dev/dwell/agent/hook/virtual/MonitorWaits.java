package dev.dwell.agent.hook.virtual;

import dev.dwell.agent.health.Drop;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Reflection.Member;
import dev.dwell.agent.hook.Work;
import dev.dwell.agent.lock.TimedWait;
import dev.dwell.agent.stack.CallStack;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** From JDK 24 a virtual thread leaves its carrier to wait for a monitor. This times it from then until it is mounted. */
final class MonitorWaits {
    private static final int MAX_BLOCKED = 1 << 17;

    private final boolean unmounts = Runtime.version().feature() >= 24;

    /** Only carriers use it, so no bin's monitor is ever held or awaited by a virtual thread. */
    private final Map<Thread, TimedWait> blocked = new ConcurrentHashMap<>();

    private final Work work;
    private final Member state;
    private final Member blockingState;
    private final Member continuation;
    private final Member stackTrace;
    private final Consumer<TimedWait> setStack = this::setStack;

    /** The JDK's number for the state; 0 until it is read. */
    private int blocking;

    MonitorWaits(Work work, Reflection reflection) {
        this.work = work;
        state = reflection.field("state");
        blockingState = reflection.field("BLOCKING");
        continuation = reflection.field("cont");
        stackTrace = reflection.method("getStackTrace");
    }

    void yielded(Thread thread) throws ReflectiveOperationException {
        if (!unmounts || !work.locks.isOn()) {
            return;
        }
        if (blocking == 0) {
            blocking = blockingState.number(thread);
        }
        if (state.number(thread) != blocking) {
            return;
        }
        if (blocked.size() < MAX_BLOCKED) {
            blocked.put(thread, work.locks.begin(thread, null, work.carriers.taskOf(thread)));
        } else {
            work.health.dropped(Drop.LOCK_SAMPLES, 1);
        }
    }

    /** Returns whether the thread was waiting for a monitor. */
    boolean mounting(Thread thread) {
        TimedWait wait = blocked.isEmpty() ? null : blocked.remove(thread);
        if (wait != null) {
            work.locks.end(wait, setStack);
        }
        return wait != null;
    }

    /** The thread already counts as running, so its own {@code getStackTrace} would wait for it to be mounted. */
    private void setStack(TimedWait wait) {
        StackTraceElement[] frames = framesOf(wait.thread);
        if (frames != null) {
            wait.setStack(new CallStack(frames, false, UnaryOperator.identity()));
        }
    }

    private StackTraceElement @Nullable [] framesOf(Thread thread) {
        try {
            return (StackTraceElement[]) stackTrace.read(continuation.read(thread));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
