package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.request.Lane;
import dev.dwell.agent.request.Task;
import dev.dwell.agent.request.TrackedRequest;
import dev.dwell.protocol.v1.Payload;
import dev.dwell.protocol.v1.ScopedRequest;
import dev.dwell.protocol.v1.ThreadScopes;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Ties samples to requests by thread and time. Only scopes that hold a sample are sent, trimmed to their samples. */
final class ScopeJoin {
    private final Map<Long, List<Task>> tasksByThread = new HashMap<>();
    private final AppCode app;
    private boolean hasVirtualThreads;

    ScopeJoin(List<Task> tasks, List<Recorded> recordings, AppCode app) {
        this.app = app;
        Set<Long> sampled = new HashSet<>();
        recordings.forEach(recorded -> sampled.addAll(recorded.timesByThread.keySet()));
        List<Task> ofEndedMain = new ArrayList<>();
        for (Task task : tasks) {
            if (task.start() == 0) {
                continue;
            }
            Lane lane = task.lane();
            hasVirtualThreads |= lane.virtual;
            if (sampled.contains(lane.threadId)) {
                tasksOf(lane.threadId).add(task);
            }
            if (task.threadName().equals("main") && !lane.thread.isAlive()) {
                ofEndedMain.add(task);
            }
        }
        if (!ofEndedMain.isEmpty()) {
            tasksOf(successorOfMain()).addAll(ofEndedMain);
        }
        tasksByThread.values().forEach(list -> list.sort(Comparator.comparingLong(Task::start)));
    }

    private List<Task> tasksOf(long threadId) {
        return tasksByThread.computeIfAbsent(threadId, id -> new ArrayList<>());
    }

    /** When main ends, its native thread becomes another Java thread, and async-profiler gives that one all its samples. */
    private static long successorOfMain() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Stream.of(threads.getThreadInfo(threads.getAllThreadIds(), 0))
                .filter(thread -> thread != null && thread.getThreadName().equals("DestroyJavaVM"))
                .mapToLong(ThreadInfo::getThreadId)
                .findFirst()
                .orElse(Long.MIN_VALUE);
    }

    boolean hasVirtualThreads() {
        return hasVirtualThreads;
    }

    void addScopes(Recorded recorded, Payload.Builder payload) {
        if (!recorded.clock.isSet()) {
            return;
        }
        Map<ScopedRequest, Integer> described = new LinkedHashMap<>();
        Map<TrackedRequest, Integer> indexes = new HashMap<>();
        Function<TrackedRequest, Integer> index = request -> indexes.computeIfAbsent(
                request, key -> described.computeIfAbsent(key.describe(), fresh -> described.size()));
        HandOverTable hops = new HandOverTable(app, payload);
        recorded.timesByThread.forEach((thread, times) -> {
            ThreadScopes.Builder scopes =
                    join(tasksByThread.getOrDefault(thread, List.of()), times, recorded.clock, index, hops);
            if (scopes.getRequestCount() > 0) {
                payload.addScopes(scopes.setJavaThreadId(thread));
            }
        });
        payload.addAllRequests(described.keySet());
        hops.finish();
    }

    /** One thread's tasks nest, so a sample belongs to the last-started one that has not ended. */
    private static ThreadScopes.Builder join(
            List<Task> tasks,
            List<Long> times,
            SampleClock clock,
            Function<TrackedRequest, Integer> index,
            HandOverTable hops) {
        ThreadScopes.Builder scopes = ThreadScopes.newBuilder();
        Deque<Task> started = new ArrayDeque<>();
        int nextTask = 0;
        int lastRequest = -1;
        int lastHop = 0;
        long lastEnd = 0;
        Collections.sort(times);
        for (long time : times) {
            long ticker = clock.tickerAt(time);
            while (nextTask < tasks.size() && tasks.get(nextTask).start() <= ticker) {
                started.push(tasks.get(nextTask++));
            }
            while (!started.isEmpty()
                    && started.element().end() != 0
                    && started.element().end() <= ticker) {
                started.pop();
            }
            int request = started.isEmpty() ? -1 : index.apply(started.element().request);
            int hop = started.isEmpty() ? 0 : hops.numberOf(started.element());
            if (request >= 0 && request == lastRequest && hop == lastHop) {
                int last = scopes.getRequestCount() - 1;
                scopes.setDurationNanos(last, scopes.getDurationNanos(last) + time + 1 - lastEnd);
                lastEnd = time + 1;
            } else if (request >= 0) {
                scopes.addGapNanos(time - lastEnd)
                        .addDurationNanos(1)
                        .addRequest(request)
                        .addHandOver(hop);
                lastEnd = time + 1;
            }
            lastRequest = request;
            lastHop = hop;
        }
        return scopes;
    }
}
