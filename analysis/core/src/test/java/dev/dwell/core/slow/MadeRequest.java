package dev.dwell.core.slow;

import dev.dwell.core.call.CallTotal;
import dev.dwell.core.profile.AppFrames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Builds a request on one thread whose every time the test states, in milliseconds. Stacks are root first, with semicolons. */
public final class MadeRequest {
    static final long MS = 1_000_000;

    private final long durationMs;
    private final List<SlowRequest.Task> tasks = new ArrayList<>();
    private final List<SlowRequest.Snapshot> snapshots = new ArrayList<>();
    private final List<SlowRequest.Pause> pauses = new ArrayList<>();
    private final List<SlowRequest.Call> calls = new ArrayList<>();
    private final List<SlowRequest.CallSpan> spans = new ArrayList<>();
    private long startMs;
    private boolean tail;

    public MadeRequest(long durationMs) {
        this.durationMs = durationMs;
        task(0, durationMs);
    }

    /** Adds a task that the first handed over, to which later calls and snapshots belong. */
    MadeRequest task(long startMs, long endMs) {
        int id = tasks.size() + 1;
        tasks.add(new SlowRequest.Task(
                id,
                id == 1 ? 0 : 1,
                "thread-" + id,
                false,
                SlowRequest.NEVER,
                startMs * MS,
                endMs * MS,
                null,
                "",
                "",
                List.of()));
        return this;
    }

    /** Makes the first task end early, as an asynchronous handler's does. */
    MadeRequest handlerEndsAt(long millis) {
        tasks.clear();
        return task(0, millis);
    }

    /** Makes the first task wait in its server's queue. */
    public MadeRequest admittedAt(long millis, String pool, ThreadSample... busyWith) {
        tasks.set(
                0,
                new SlowRequest.Task(
                        1, 0, "thread-1", false, 0, millis * MS, durationMs * MS, null, pool, "", List.of(busyWith)));
        return this;
    }

    /** Adds a lambda that {@code com.acme.App.handle} gave to the one thread of {@code pool-1-thread-N}. */
    MadeRequest queued(int parent, long submittedMs, long startMs, long endMs, ThreadSample... busyWith) {
        tasks.add(new SlowRequest.Task(
                tasks.size() + 1,
                parent,
                "pool-1-thread-1",
                false,
                submittedMs * MS,
                startMs * MS,
                endMs * MS,
                path(
                        parent == 1
                                ? "com.acme.App.handle;java.util.concurrent.CompletableFuture.runAsync"
                                : "java.lang.Thread.run"),
                "pool-1-thread-N",
                "com.acme.App$$Lambda$14/0x0000000800c03000",
                List.of(busyWith)));
        return this;
    }

    public static ThreadSample seen(long count, String state, String request, String stack) {
        return new ThreadSample(path(stack), state, request, count);
    }

    public MadeRequest startingAt(long millis) {
        startMs = millis;
        return this;
    }

    public MadeRequest tail() {
        tail = true;
        return this;
    }

    MadeRequest pause(long startMs, long millis) {
        pauses.add(new SlowRequest.Pause(startMs * MS, millis * MS));
        return this;
    }

    MadeRequest snapshot(long atMs, long intervalMs, String state, String stack) {
        snapshots.add(new SlowRequest.Snapshot(
                tasks.size(), atMs * MS, intervalMs * MS, state, path(stack), -1, -1, "", "", null, List.of()));
        return this;
    }

    /** Calls of one length, made in {@code com.acme.Owners.show:88}. */
    public MadeRequest calls(String kind, String name, long eachMs, long... startsMs) {
        int count = startsMs.length;
        return calls(
                new CallTotal(
                        kind, name, count, count * eachMs * MS, eachMs * MS, 0, "com.acme.Owners.show:88", 0, 0, null),
                "com.acme.Owners.show;org.hibernate.Loader.load",
                eachMs,
                startsMs);
    }

    MadeRequest calls(CallTotal total, String stack, long eachMs, long... startsMs) {
        for (long start : startsMs) {
            spans.add(new SlowRequest.CallSpan(calls.size(), tasks.size(), start * MS, (start + eachMs) * MS));
        }
        calls.add(new SlowRequest.Call(total, stack.isEmpty() ? null : path(stack)));
        return this;
    }

    public static long[] every(long stepMs, int count) {
        return LongStream.range(0, count).map(n -> n * stepMs).toArray();
    }

    private static CallPath path(String stack) {
        CallPath path = null;
        for (String name : stack.split(";", -1)) {
            path = new CallPath(path, new CallPath.Site(name, "A.java", name.startsWith("sun.nio") ? -2 : 7));
        }
        return path;
    }

    public Explanation explain() {
        return explain(AppFrames.DEFAULT);
    }

    Explanation explain(AppFrames app) {
        return new Explanation(
                new SlowRequest(
                        "i:1",
                        "shop",
                        "i",
                        "GET /owners/{id}",
                        "",
                        "",
                        Map.of(),
                        startMs * MS,
                        durationMs * MS,
                        true,
                        500 * MS,
                        tail,
                        "200",
                        false,
                        tasks,
                        snapshots,
                        pauses,
                        calls,
                        spans,
                        true,
                        0,
                        AppFrames.DEFAULT),
                app);
    }
}
