package dev.dwell.core.slow;

import dev.dwell.core.call.CallText;
import dev.dwell.core.profile.Frame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Cuts a request's elapsed time into segments, following at each moment the task that holds it up. */
final class CriticalPath {
    /** Begins the name of the frame that stands for a call which no thread waits for. */
    static final String CALL = "[call: ";

    static final CallPath.Site HANDED_OVER = CallPath.Site.remark(Frame.HANDED_OVER.name());
    static final CallPath.Site QUEUED = CallPath.Site.remark("[queued]");
    static final CallPath.Site NO_THREAD = CallPath.Site.remark("[on no thread]");
    private static final CallPath GC_PAUSE = new CallPath(null, CallPath.Site.remark("[GC pause]"));

    private static final long RETURN_NANOS = 10_000_000;

    private final SlowRequest request;
    private final TreeMap<Long, Long> pauseEnds = new TreeMap<>();
    private final Map<Integer, TaskTimeline> lanes = new LinkedHashMap<>();
    private final TimedCalls calls;
    private final long lastEnd;

    /** Thousands of segments share a few stacks, so each is built once. Call paths are equal only if they are the same. */
    private final Map<List<CallPath>, CallPath> stitched = new HashMap<>();

    private final Map<Integer, CallPath> offThreadCalls = new HashMap<>();

    CriticalPath(SlowRequest request, TimedCalls calls) {
        this.request = request;
        this.calls = calls;
        request.gcPauses().forEach(pause -> pauseEnds.put(pause.offset(), pause.offset() + pause.durationNanos()));
        Map<Integer, List<SlowRequest.Snapshot>> byTask = request.snapshots().stream()
                .sorted(Comparator.comparingLong(SlowRequest.Snapshot::offset))
                .collect(Collectors.groupingBy(SlowRequest.Snapshot::task));
        request.tasks().stream()
                .sorted(Comparator.comparingInt(SlowRequest.Task::id))
                .forEach(task -> lanes.put(
                        task.id(),
                        new TaskTimeline(
                                task, byTask.getOrDefault(task.id(), List.of()), calls, request.durationNanos())));
        lastEnd = link(List.copyOf(lanes.values()));
    }

    /** Gives each lane its origin and its reach, and returns the furthest reach. A parent has a lower id than its tasks. */
    private long link(List<TaskTimeline> inOrder) {
        for (TaskTimeline lane : inOrder) {
            TaskTimeline parent = parentOf(lane);
            lane.origin = hasOwnCode(lane.task.submitStack()) || parent == null || parent.origin == null
                    ? ownCode(lane.task.submitStack())
                    : parent.origin;
        }
        long ofUnknownOrigin = 0;
        for (int index = inOrder.size() - 1; index >= 0; index--) {
            TaskTimeline lane = inOrder.get(index);
            if (!request.finished() || lane.task.start() < request.durationNanos()) {
                long end = Math.min(lane.task.end(), request.durationNanos());
                lane.reach = Math.max(Math.max(lane.reach, ofUnknownOrigin), end);
            }
            TaskTimeline parent = parentOf(lane);
            if (parent == null) {
                ofUnknownOrigin = Math.max(ofUnknownOrigin, lane.reach);
            } else {
                parent.reach = Math.max(parent.reach, lane.reach);
            }
        }
        return ofUnknownOrigin;
    }

    private @Nullable TaskTimeline parentOf(TaskTimeline lane) {
        return lane.task.parent() < lane.task.id() ? lanes.get(lane.task.parent()) : null;
    }

    Collection<TaskTimeline> lanes() {
        return lanes.values();
    }

    /** Segments in order, from 0 to the request's duration without a gap. */
    List<TimeSlice> segments() {
        List<TimeSlice> segments = new ArrayList<>();
        long start = 0;
        Deque<TaskTimeline> coming = new ArrayDeque<>(lanes.values().stream()
                .sorted(Comparator.comparingLong(TaskTimeline::arrival))
                .toList());
        List<TaskTimeline> live = new ArrayList<>();
        for (long end : boundaries()) {
            if (end == start) {
                continue;
            }
            long now = start;
            while (!coming.isEmpty() && coming.element().arrival() <= now) {
                TaskTimeline arrived = coming.remove();
                live.add(Sorted.floor(live, one -> one.task.id(), arrived.task.id()) + 1, arrived);
            }
            live.removeIf(one -> !one.runsAt(now) && !one.isQueuedAt(now));
            TimeSlice segment = segment(start, end, new ArrayList<>(live));
            TaskTimeline lane = segment.snapshot() == null || segment.part() != Part.CPU
                    ? null
                    : lanes.get(segment.snapshot().task());
            TaskTimeline.Stretch stretch = lane == null ? null : lane.at(start);
            if (inPause(start)) {
                segments.add(
                        segment.part() == Part.UNOBSERVED || segment.part() == Part.QUEUED
                                ? new TimeSlice(start, end, Part.GC, segment.thread(), GC_PAUSE)
                                : segment.slice(start, end, Part.GC));
            } else if (segment.part() == Part.CPU && stretch != null && stretch.runQueueShare() > 0) {
                long split = start + Math.round((end - start) * stretch.runQueueShare());
                segments.add(segment.slice(start, split, Part.RUN_QUEUE));
                segments.add(segment.slice(split, end, Part.CPU));
            } else {
                segments.add(segment);
            }
            start = end;
        }
        segments.removeIf(segment -> segment.nanos() == 0);
        return segments;
    }

    /** Every moment at which anything changes, so that nothing does inside a segment. In order, with repeats. */
    private long[] boundaries() {
        LongStream.Builder all = LongStream.builder().add(request.durationNanos());
        for (TaskTimeline lane : lanes.values()) {
            all.add(lane.task.submitted()).add(lane.task.start()).add(lane.task.end());
            lane.stretches.forEach(stretch -> all.add(stretch.start()).add(stretch.end()));
        }
        request.gcPauses().forEach(pause -> all.add(pause.offset()).add(pause.offset() + pause.durationNanos()));
        calls.asynchronous().forEach(span -> all.add(span.start()).add(span.end()));
        long[] offsets = all.build().toArray();
        Arrays.setAll(offsets, at -> Math.max(0, Math.min(request.durationNanos(), offsets[at])));
        Arrays.sort(offsets);
        return offsets;
    }

    private boolean inPause(long offset) {
        Map.Entry<Long, Long> latest = pauseEnds.floorEntry(offset);
        return latest != null && offset < latest.getValue();
    }

    /** @param live in the order of their ids */
    private TimeSlice segment(long start, long end, List<TaskTimeline> live) {
        // Of parallel chains of tasks, the one that ends last holds the request up, even while it is queued behind the
        // others.
        TaskTimeline lane = null;
        for (TaskTimeline one : live) {
            if (lane == null
                    || one.reach > lane.reach
                    || (one.reach == lane.reach && one.runsAt(start) && !lane.runsAt(start))) {
                lane = one;
            }
        }
        if (lane == null
                || (lane.isQueuedAt(start) && lane.reach < lastEnd && calls.asynchronousAt(start) != TimedCalls.NONE)) {
            return offThread(start, end);
        }
        CallPath above = lane.origin;
        while (true) {
            live.remove(lane);
            String thread = lane.task.thread();
            if (lane.isQueuedAt(start)) {
                return new TimeSlice(
                        start, end, Part.QUEUED, thread, new CallPath(above, QUEUED), null, TimedCalls.NONE, lane.task);
            }
            TaskTimeline.Stretch stretch = lane.at(start);
            if (stretch == null) {
                TaskTimeline calling = live.isEmpty() ? null : calling(lane, live, start);
                if (calling == null) {
                    return new TimeSlice(start, end, Part.UNOBSERVED, thread, null);
                }
                above = handOver(calling, above);
                lane = calling;
                continue;
            }
            // Without its own frames, a task must not be blamed on the place that handed it over.
            CallPath stack = stretch.stack() == null ? null : stitch(above, stretch.stack());
            SlowRequest.Snapshot snapshot = stretch.snapshot();
            if (snapshot == null || stretch.call() != TimedCalls.NONE) {
                return new TimeSlice(start, end, stretch.part(), thread, stack, snapshot, stretch.call());
            }
            boolean waits = stretch.part() == Part.WAIT && !Activity.sleeps(snapshot);
            int call = waits || stretch.part() == Part.IO ? calls.asynchronousAt(start) : TimedCalls.NONE;
            TaskTimeline awaited = waits && !live.isEmpty() ? awaited(lane, snapshot, live, start) : null;
            // Older agents name no task, and sent a call's callback as if it had been queued during the call.
            if (awaited == null
                    || (awaited.isQueuedAt(start) && awaited.task.taskClass().isEmpty() && call != TimedCalls.NONE)) {
                return new TimeSlice(
                        start,
                        end,
                        call == TimedCalls.NONE ? stretch.part() : calls.waitingPart(call),
                        thread,
                        stack,
                        snapshot,
                        call);
            }
            if (awaited.runsAt(start) && awaited.at(start) == null) {
                // The task was not seen, but the wait for it was.
                return new TimeSlice(start, end, Part.WAIT, thread, stack, snapshot, TimedCalls.NONE);
            }
            above = hasOwnCode(awaited.task.submitStack()) ? handOver(awaited, above) : ownCode(stack);
            lane = awaited;
        }
    }

    /** Between two stays, an asynchronous request waits for something that no thread shows. */
    private TimeSlice offThread(long start, long end) {
        int call = calls.asynchronousAt(start);
        if (call != TimedCalls.NONE) {
            CallPath stack = offThreadCalls.computeIfAbsent(
                    call,
                    first -> new CallPath(
                            null,
                            CallPath.Site.remark(
                                    CALL + CallText.shortName(calls.total(call).name()) + "]")));
            return new TimeSlice(start, end, calls.waitingPart(call), "", stack, null, call);
        }
        return lanes.isEmpty() || !request.tasksComplete()
                ? new TimeSlice(start, end, Part.UNOBSERVED, "", null)
                : new TimeSlice(start, end, Part.WAIT, "", new CallPath(null, NO_THREAD));
    }

    /** While a task is unobserved: of those that it handed over and outlives, the last to end that is inside a timed call. */
    private @Nullable TaskTimeline calling(TaskTimeline unobserved, List<TaskTimeline> live, long offset) {
        return live.stream()
                .filter(lane ->
                        endsBy(lane, unobserved.task.end()) && lane.isInCallAt(offset) && descends(lane, unobserved))
                .max(Comparator.comparingLong(lane -> lane.task.end()))
                .orElse(null);
    }

    /** Of the tasks that a waiting thread may be waiting for, the one whose chain ends last; a running one before a queued one of the same end. */
    private @Nullable TaskTimeline awaited(
            TaskTimeline waiter, SlowRequest.Snapshot waiting, List<TaskTimeline> live, long offset) {
        boolean joins = Activity.joins(waiting);
        long latest = Math.min(waiter.task.end(), request.durationNanos());
        return live.stream()
                .filter(lane -> descends(lane, waiter) && (joins || endsBy(lane, latest)))
                .max(Comparator.<TaskTimeline, Boolean>comparing(lane -> endsBy(lane, latest))
                        .thenComparingLong(lane ->
                                lane.reach <= latest && lane.task.end() <= latest ? lane.reach : lane.task.end())
                        .thenComparing(lane -> lane.runsAt(offset)))
                .orElse(null);
    }

    /** A task wakes its waiter before it returns, so the waiter may be the first to end. */
    private static boolean endsBy(TaskTimeline lane, long waitersEnd) {
        return lane.task.end() - (lane.task.start() < waitersEnd ? RETURN_NANOS : 0) <= waitersEnd;
    }

    /** A task of unknown origin counts as handed over by any earlier one. */
    private boolean descends(TaskTimeline lane, TaskTimeline ancestor) {
        TaskTimeline at = lane;
        while (at != null && at.task.id() > ancestor.task.id()) {
            at = parentOf(at);
        }
        return at == null || at.equals(ancestor);
    }

    private @Nullable CallPath handOver(TaskTimeline lane, @Nullable CallPath above) {
        return lane.task.submitStack() == null ? above : ownCode(stitch(above, lane.task.submitStack()));
    }

    private static boolean hasOwnCode(@Nullable CallPath stack) {
        return CallPath.nearest(stack, site -> !isPlumbing(site)) != null;
    }

    /** A stack without the JDK's and Dwell's frames at its leaf. */
    private static @Nullable CallPath ownCode(@Nullable CallPath stack) {
        CallPath own = CallPath.nearest(stack, site -> !isPlumbing(site));
        return own == null ? stack : own;
    }

    /** Puts a task's stack, from its first frame that is not the pool's, under the place that handed it over. */
    private CallPath stitch(@Nullable CallPath above, CallPath stack) {
        return above == null ? stack : stitched.computeIfAbsent(List.of(above, stack), first -> under(above, stack));
    }

    private static CallPath under(CallPath above, CallPath stack) {
        List<CallPath.Site> sites = CallPath.rootFirst(stack);
        List<CallPath.Site> own =
                sites.stream().dropWhile(CriticalPath::isPlumbing).toList();
        CallPath whole = new CallPath(above, HANDED_OVER);
        for (CallPath.Site site : own.isEmpty() ? sites : own) {
            whole = new CallPath(whole, site);
        }
        return whole;
    }

    private static boolean isPlumbing(CallPath.Site site) {
        String name = site.name();
        return Activity.isJdk(site)
                || name.startsWith("dev.dwell.api.")
                || name.startsWith("dev.dwell.agent.")
                || name.startsWith("io.opentelemetry.");
    }
}
