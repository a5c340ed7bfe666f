package dev.dwell.api;

import dev.dwell.api.internal.Handover;
import dev.dwell.api.internal.Tracker;
import dev.dwell.api.internal.Trackers;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Marks requests, so that the agent can explain the slow ones and tie samples to all of them.
 *
 * <pre>{@code
 * try (Request request = Dwell.request("GET /orders/{id}")) {
 *     request.label("tenant", tenant);
 *     pool.submit(Dwell.wrap(task)).get();
 * }
 * }</pre>
 *
 * <p>Without the agent every method does nothing.
 */
public final class Dwell {
    private Dwell() {}

    /** Starts a request on this thread. One opened inside another is part of the outer one. */
    public static Request request(String name) {
        Tracker tracker = Trackers.current();
        return tracker == null ? NoRequest.INSTANCE : tracker.request(name);
    }

    /** Starts a request on no thread. {@link Request#attach} puts it on one, and any thread may close it. */
    public static Request begin(String name) {
        Tracker tracker = Trackers.current();
        return tracker == null ? NoRequest.INSTANCE : tracker.begin(name);
    }

    /** This thread's request; outside one, a request that ignores every call. */
    public static Request current() {
        Tracker tracker = Trackers.current();
        Request request = tracker == null ? null : tracker.current();
        return request == null ? NoRequest.INSTANCE : request;
    }

    /** Keeps a task with this thread's request, on whichever thread it runs. Wrap it where it is handed over. */
    public static Runnable wrap(Runnable task) {
        Handover handover = handOver();
        if (handover == null || task == null) {
            return task;
        }
        return () -> {
            try (Scope scope = handover.attach()) {
                task.run();
            }
        };
    }

    /** Keeps a task with this thread's request, on whichever thread it runs. Wrap it where it is handed over. */
    public static <T> Callable<T> wrap(Callable<T> task) {
        Handover handover = handOver();
        if (handover == null || task == null) {
            return task;
        }
        return () -> {
            try (Scope scope = handover.attach()) {
                return task.call();
            }
        };
    }

    private static @Nullable Handover handOver() {
        Tracker tracker = Trackers.current();
        return tracker == null ? null : tracker.handOver();
    }
}
