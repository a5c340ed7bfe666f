package dev.dwell.agent.sample;

import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.request.Lane;
import dev.dwell.agent.request.Task;
import dev.dwell.agent.request.TrackedRequest;
import dev.dwell.agent.stack.StackTreeWriter;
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
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ties samples to requests by thread and time. Only scopes that hold a sample are sent, trimmed to their samples. */
final class ScopeJoin {
    private final Map<Long, List<Task>> tasksByThread = new HashMap<>();
    private final Map<Recorded, Map<Long, List<Sample>>> samplesByRecording = new HashMap<>();
    private final AppCode app;
    private final HeapBudgets budgets;
    private boolean hasVirtualThreads;

    ScopeJoin(List<Task> tasks, Mounts mounts, List<Recorded> recordings, AppCode app, HeapBudgets budgets) {
        this.app = app;
        this.budgets = budgets;
        Set<Long> sampled = new HashSet<>();
        for (Recorded recorded : recordings) {
            Map<Long, List<Sample>> samples = recorded.clock.isSet() ? samplesOf(recorded, mounts) : Map.of();
            samplesByRecording.put(recorded, samples);
            samples.values().forEach(own -> own.forEach(sample -> sampled.add(sample.threadId)));
        }
        mounts.unfinished().forEach(task -> tasksOf(task.lane().threadId).add(task));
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
        Map<ScopedRequest, Integer> described = new LinkedHashMap<>();
        Map<TrackedRequest, Integer> indexes = new HashMap<>();
        Function<TrackedRequest, Integer> index = request -> indexes.computeIfAbsent(
                request, key -> described.computeIfAbsent(key.describe(), fresh -> described.size()));
        HandOverTable hops = new HandOverTable(app, payload, new StackTreeWriter(budgets));
        Map<Long, List<Sample>> samples = Objects.requireNonNull(samplesByRecording.get(recorded));
        samples.values().stream()
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(sample -> sample.threadId))
                .forEach((thread, own) -> findTasks(tasksByThread.getOrDefault(thread, List.of()), own));
        samples.forEach((thread, own) -> {
            ThreadScopes.Builder scopes = scopesOf(own, index, hops);
            if (scopes.getRequestCount() > 0) {
                payload.addScopes(scopes.setJavaThreadId(thread));
            }
        });
        payload.addAllRequests(described.keySet());
        hops.finish();
    }

    /** By the thread that the recording names, each in time order. */
    private static Map<Long, List<Sample>> samplesOf(Recorded recorded, Mounts mounts) {
        Map<Long, List<Sample>> byThread = new HashMap<>();
        recorded.timesByThread.forEach((thread, times) -> {
            Collections.sort(times);
            List<Sample> samples = new ArrayList<>();
            for (long time : times) {
                long ticker = recorded.clock.tickerAt(time);
                samples.add(new Sample(
                        time, ticker, recorded.seesVirtualThreads ? thread : mounts.threadAt(thread, ticker)));
            }
            byThread.put(thread, samples);
        });
        return byThread;
    }

    /** One thread's tasks nest, so a sample belongs to the last-started one that has not ended. */
    private static void findTasks(List<Task> tasks, List<Sample> samples) {
        Deque<Task> started = new ArrayDeque<>();
        int nextTask = 0;
        samples.sort(Comparator.comparingLong(sample -> sample.time));
        for (Sample sample : samples) {
            while (nextTask < tasks.size() && tasks.get(nextTask).start() <= sample.ticker) {
                started.push(tasks.get(nextTask++));
            }
            while (!started.isEmpty()
                    && started.element().end() != 0
                    && started.element().end() <= sample.ticker) {
                started.pop();
            }
            sample.task = started.peek();
        }
    }

    private static ThreadScopes.Builder scopesOf(
            List<Sample> samples, Function<TrackedRequest, Integer> index, HandOverTable hops) {
        ThreadScopes.Builder scopes = ThreadScopes.newBuilder();
        int lastRequest = -1;
        int lastHop = 0;
        long lastEnd = 0;
        for (Sample sample : samples) {
            long time = sample.time;
            int request = sample.task == null ? -1 : index.apply(sample.task.request);
            int hop = sample.task == null ? 0 : hops.numberOf(sample.task);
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

    private static final class Sample {
        /** On the payload's clock. */
        final long time;

        final long ticker;

        /** For a sample of a carrier, the virtual thread that it ran. */
        final long threadId;

        @Nullable
        Task task;

        Sample(long time, long ticker, long threadId) {
            this.time = time;
            this.ticker = ticker;
            this.threadId = threadId;
        }
    }
}
