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
 * <p>Without the agent every method does nothing. So does one that finds the heap full.
 */
public final class Dwell {
    // The API holds no lambda: one that is first reached on a full heap fails for good.

    /** A field, so that its class is not first initialized on a full heap. */
    private static final NoRequest NONE = NoRequest.INSTANCE;

    private Dwell() {}

    /** Starts a request on this thread. One opened inside another is part of the outer one. */
    public static Request request(String name) {
        try {
            Tracker tracker = Trackers.current();
            return tracker == null ? NONE : tracker.request(name);
        } catch (OutOfMemoryError e) {
            return NONE;
        }
    }

    /** Starts a request on no thread. {@link Request#attach} puts it on one, and any thread may close it. */
    public static Request begin(String name) {
        try {
            Tracker tracker = Trackers.current();
            return tracker == null ? NONE : tracker.begin(name);
        } catch (OutOfMemoryError e) {
            return NONE;
        }
    }

    /** This thread's request; outside one, a request that ignores every call. */
    public static Request current() {
        try {
            Tracker tracker = Trackers.current();
            Request request = tracker == null ? null : tracker.current();
            return request == null ? NONE : request;
        } catch (OutOfMemoryError e) {
            return NONE;
        }
    }

    /** Keeps a task with this thread's request, on whichever thread it runs. Wrap it where it is handed over. */
    public static Runnable wrap(Runnable task) {
        try {
            Handover handover = handOver();
            if (handover == null || task == null) {
                return task;
            }
            return new Runnable() {
                @Override
                public void run() {
                    try (Scope scope = attach(handover)) {
                        task.run();
                    }
                }
            };
        } catch (OutOfMemoryError e) {
            return task;
        }
    }

    /** Keeps a task with this thread's request, on whichever thread it runs. Wrap it where it is handed over. */
    public static <T> Callable<T> wrap(Callable<T> task) {
        try {
            Handover handover = handOver();
            if (handover == null || task == null) {
                return task;
            }
            return new Callable<>() {
                @Override
                public T call() throws Exception {
                    try (Scope scope = attach(handover)) {
                        return task.call();
                    }
                }
            };
        } catch (OutOfMemoryError e) {
            return task;
        }
    }

    private static Scope attach(Handover handover) {
        try {
            return handover.attach();
        } catch (OutOfMemoryError e) {
            return NONE;
        }
    }

    private static @Nullable Handover handOver() {
        Tracker tracker = Trackers.current();
        return tracker == null ? null : tracker.handOver();
    }
}
