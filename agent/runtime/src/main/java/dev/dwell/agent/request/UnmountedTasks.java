package dev.dwell.agent.request;

import dev.dwell.agent.jvm.Internals;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Reads a virtual thread's task from outside. A thread's locals are not safe to share, so it must be unable to run. */
public final class UnmountedTasks {
    private final RequestTracker tracker;
    private final Internals internals;
    private volatile @Nullable Method getForThread;

    public UnmountedTasks(RequestTracker tracker, Internals internals) {
        this.tracker = tracker;
        this.internals = internals;
    }

    public @Nullable Task of(Thread thread) throws ReflectiveOperationException {
        Method get = getForThread;
        if (get == null) {
            get = internals.open(ThreadLocal.class.getName()).getDeclaredMethod("get", Thread.class);
            get.setAccessible(true);
            getForThread = get;
        }
        Lane lane = (Lane) get.invoke(tracker.lanes, thread);
        return lane == null ? null : lane.current();
    }
}
