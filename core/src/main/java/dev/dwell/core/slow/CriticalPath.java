package dev.dwell.core.slow;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Cuts a request's elapsed time into segments, following at each moment the task that holds it up. */
final class CriticalPath {
    /** Begins the name of the frame that stands for a call which no thread waits for. */
    static final String CALL = "[call: ";

    private static final CallPath.Site HANDED_OVER = CallPath.Site.remark("[handed over]");
    private static final CallPath.Site QUEUED = CallPath.Site.remark("[queued]");
    private static final CallPath.Site NO_THREAD = CallPath.Site.remark("[on no thread]");
    private static final CallPath GC_PAUSE = new CallPath(null, CallPath.Site.remark("[GC pause]"));

    private final SlowRequest request;
    private final TreeMap<Long, Long> pauseEnds = new TreeMap<>();
    private final Map<Integer, Lane> lanes = new LinkedHashMap<>();

    CriticalPath(SlowRequest request) {
        this.request = request;
        request.gcPauses().forEach(pause -> pauseEnds.put(pause.offset(), pause.offset() + pause.durationNanos()));
        Map<Integer, List<SlowRequest.Snapshot>> byTask = request.snapshots().stream()
                .sorted(Comparator.comparingLong(SlowRequest.Snapshot::offset))
                .collect(Collectors.groupingBy(SlowRequest.Snapshot::task));
        request.tasks().stream()
                .sorted(Comparator.comparingInt(SlowRequest.Task::id))
                .forEach(task -> lanes.put(
                        task.id(), new Lane(task, byTask.getOrDefault(task.id(), List.of()), request.durationNanos())));
    }

    Collection<Lane> lanes() {
        return lanes.values();
    }

    /** Segments in order, from 0 to the request's duration without a gap. */
    List<Segment> segments() {
        List<Segment> segments = new ArrayList<>();
        long start = 0;
        for (long end : boundaries()) {
            Segment segment = segment(start, end);
            Lane lane = segment.snapshot() == null
                    ? null
                    : lanes.get(segment.snapshot().task());
            Lane.Stretch stretch = lane == null ? null : lane.at(start);
            if (inPause(start)) {
                segments.add(
                        segment.part() == Part.UNOBSERVED
                                ? new Segment(start, end, Part.GC, segment.thread(), GC_PAUSE, null)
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

    /** Every moment at which anything changes, so that nothing does inside a segment. */
    private Set<Long> boundaries() {
        TreeSet<Long> all = new TreeSet<>(List.of(request.durationNanos()));
        for (Lane lane : lanes.values()) {
            all.addAll(List.of(lane.task.submitted(), lane.task.start(), lane.task.end()));
            lane.stretches.forEach(stretch -> all.addAll(List.of(stretch.start(), stretch.end())));
        }
        request.gcPauses()
                .forEach(pause -> all.addAll(List.of(pause.offset(), pause.offset() + pause.durationNanos())));
        request.calls().forEach(call -> all.addAll(List.of(call.offset(), call.offset() + call.durationNanos())));
        return all.subSet(0L, false, request.durationNanos(), true);
    }

    private boolean inPause(long offset) {
        Map.Entry<Long, Long> latest = pauseEnds.floorEntry(offset);
        return latest != null && offset < latest.getValue();
    }

    private Segment segment(long start, long end) {
        List<Lane> live = new ArrayList<>(lanes.values().stream()
                .filter(lane -> lane.runsAt(start) || lane.isQueuedAt(start))
                .toList());
        if (live.isEmpty()) {
            return offThread(start, end);
        }
        Lane lane = live.stream().filter(one -> one.runsAt(start)).findFirst().orElse(live.get(0));
        CallPath above = handOver(lane, null);
        while (true) {
            live.remove(lane);
            if (lane.isQueuedAt(start)) {
                return new Segment(start, end, Part.QUEUED, lane.task.thread(), new CallPath(above, QUEUED), null);
            }
            Lane.Stretch stretch = lane.at(start);
            if (stretch == null) {
                return new Segment(start, end, Part.UNOBSERVED, lane.task.thread(), null, null);
            }
            // Without its own frames, a task must not be blamed on the place that handed it over.
            CallPath stack = stretch.snapshot().stack() == null
                    ? null
                    : stitch(above, stretch.snapshot().stack());
            Lane awaited = awaited(lane, stretch, live, start);
            if (awaited != null && awaited.isQueuedAt(start) && callAt(start) != null) {
                // What starts when the answer comes is its callback, which waited for no thread.
                awaited = null;
            }
            if (awaited == null) {
                boolean awaitsAnswer =
                        stretch.part() == Part.WAIT && !Activity.sleeps(stretch.snapshot()) && callAt(start) != null;
                return new Segment(
                        start,
                        end,
                        awaitsAnswer ? Part.IO : stretch.part(),
                        lane.task.thread(),
                        stack,
                        stretch.snapshot());
            }
            if (awaited.runsAt(start) && awaited.at(start) == null) {
                // The task was not seen, but the wait for it was.
                return new Segment(start, end, Part.WAIT, lane.task.thread(), stack, stretch.snapshot());
            }
            above = awaited.task.submitStack() == null ? ownCode(stack) : handOver(awaited, above);
            lane = awaited;
        }
    }

    /** Between two stays, an asynchronous request waits for something that no thread shows. */
    private Segment offThread(long start, long end) {
        SlowRequest.Call call = callAt(start);
        if (call != null) {
            return new Segment(
                    start, end, Part.IO, "", new CallPath(null, CallPath.Site.remark(CALL + call.name() + "]")), null);
        }
        return lanes.isEmpty() || !request.tasksComplete()
                ? new Segment(start, end, Part.UNOBSERVED, "", null, null)
                : new Segment(start, end, Part.WAIT, "", new CallPath(null, NO_THREAD), null);
    }

    /** Of the tasks that a waiting thread may be waiting for, the one that ends last; a running one before a queued one of the same end. */
    private @Nullable Lane awaited(Lane waiter, Lane.Stretch stretch, List<Lane> live, long offset) {
        if (stretch.part() != Part.WAIT || Activity.sleeps(stretch.snapshot())) {
            return null;
        }
        boolean joins = Activity.joins(stretch.snapshot());
        long latest = Math.min(waiter.task.end(), request.durationNanos());
        return live.stream()
                .filter(lane -> descends(lane, waiter) && (joins || lane.task.end() <= latest))
                .max(Comparator.<Lane, Boolean>comparing(lane -> lane.task.end() <= latest)
                        .thenComparingLong(lane -> lane.task.end())
                        .thenComparing(lane -> lane.runsAt(offset)))
                .orElse(null);
    }

    /** A task of unknown origin counts as handed over by any earlier one. */
    private boolean descends(Lane lane, Lane ancestor) {
        Lane at = lane;
        while (at != null && at.task.id() > ancestor.task.id()) {
            if (at.task.parent() == 0 || at.task.parent() == ancestor.task.id()) {
                return true;
            }
            at = at.task.parent() < at.task.id() ? lanes.get(at.task.parent()) : null;
        }
        return false;
    }

    /** Of the calls to other services that are under way, the one that returns last. */
    private SlowRequest.@Nullable Call callAt(long offset) {
        return request.calls().stream()
                .filter(call -> call.offset() <= offset && offset < call.offset() + call.durationNanos())
                .max(Comparator.comparingLong(call -> call.offset() + call.durationNanos()))
                .orElse(null);
    }

    private static @Nullable CallPath handOver(Lane lane, @Nullable CallPath above) {
        return lane.task.submitStack() == null ? above : ownCode(stitch(above, lane.task.submitStack()));
    }

    /** A stack without the JDK's and Dwell's frames at its leaf. */
    private static @Nullable CallPath ownCode(@Nullable CallPath stack) {
        CallPath own = CallPath.nearest(stack, site -> !isPlumbing(site));
        return own == null ? stack : own;
    }

    /** Puts a task's stack, from its first frame that is not the pool's, under the place that handed it over. */
    private static @Nullable CallPath stitch(@Nullable CallPath above, @Nullable CallPath stack) {
        if (above == null) {
            return stack;
        }
        List<CallPath.Site> sites = CallPath.rootFirst(stack);
        List<CallPath.Site> own =
                sites.stream().dropWhile(CriticalPath::isPlumbing).toList();
        CallPath stitched = new CallPath(above, HANDED_OVER);
        for (CallPath.Site site : own.isEmpty() ? sites : own) {
            stitched = new CallPath(stitched, site);
        }
        return stitched;
    }

    private static boolean isPlumbing(CallPath.Site site) {
        String name = site.name();
        return Activity.isJdk(site)
                || name.startsWith("dev.dwell.api.")
                || name.startsWith("dev.dwell.agent.")
                || name.startsWith("io.opentelemetry.");
    }
}
