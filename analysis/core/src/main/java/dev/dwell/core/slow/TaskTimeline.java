package dev.dwell.core.slow;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One task's time, shared out among its calls, and what is left among its snapshots. */
final class TaskTimeline {
    /** A native call that gets less of a CPU than this, and waits for none, is blocked. */
    private static final double IDLE = 0.1;

    /** Beyond any offset, and small enough for positions to be added. */
    private static final long FAR = 1L << 60;

    /**
     * Time in which the task did one thing.
     *
     * @param snapshot the snapshot that owns it; null in a call that none saw
     * @param call the call that it is part of, or {@link TimedCalls#NONE}
     * @param runQueueShare of a {@link Part#CPU} stretch, the part spent waiting for a CPU
     */
    record Stretch(
            long start,
            long end,
            Part part,
            @Nullable CallPath stack,
            SlowRequest.@Nullable Snapshot snapshot,
            int call,
            double runQueueShare) {}

    /** A snapshot, with what its stack and the clocks around it show. */
    private record Look(SlowRequest.Snapshot snapshot, Part part, double runQueueShare) {}

    final SlowRequest.Task task;

    /** In order, and apart from each other. */
    final List<Stretch> stretches = new ArrayList<>();

    /** The latest end of this task and of those that it led to. One that never ran in a finished request has none: 0. */
    long reach;

    /** Where the application handed this task over, or else the nearest task that led to it. */
    @Nullable
    CallPath origin;

    TaskTimeline(SlowRequest.Task task, List<SlowRequest.Snapshot> inOrder, TimedCalls calls, long durationNanos) {
        this.task = task;
        Map<Integer, List<Look>> looks = new HashMap<>();
        for (int i = 0; i < inOrder.size(); i++) {
            SlowRequest.Snapshot now = inOrder.get(i);
            if (calls.isMistimed(now)) {
                continue;
            }
            looks.computeIfAbsent(calls.at(now), call -> new ArrayList<>())
                    .add(look(inOrder.get(Math.max(0, i - 1)), now, inOrder.get(Math.min(inOrder.size() - 1, i + 1))));
        }
        Map<Integer, Intervals> inside = new HashMap<>();
        Intervals outside = new Intervals();
        long free = -FAR;
        for (SlowRequest.CallSpan span : calls.of(task.id())) {
            inside.computeIfAbsent(span.call(), call -> new Intervals()).add(span.start(), span.end());
            outside.add(free, span.start());
            free = span.end();
        }
        outside.add(free, FAR);
        shareOutside(outside, looks.getOrDefault(TimedCalls.NONE, List.of()), durationNanos);
        inside.forEach((call, time) -> shareCall(call, time, looks.getOrDefault(call, List.of()), calls));
        stretches.sort(Comparator.comparingLong(Stretch::start));
    }

    /**
     * Each snapshot owns the time nearer to it than to its neighbours, at most one interval on either side, inside its task
     * and its request. Time in calls, and the snapshots taken in them, do not count.
     */
    private void shareOutside(Intervals time, List<Look> looks, long durationNanos) {
        for (int i = 0; i < looks.size(); i++) {
            Look look = looks.get(i);
            SlowRequest.Snapshot snapshot = look.snapshot;
            long position = time.position(snapshot.offset());
            long from = Math.max(position - snapshot.intervalNanos(), border(time, looks, i));
            long to = Math.min(position + snapshot.intervalNanos(), border(time, looks, i + 1));
            time.between(from, to, (earliest, latest) -> {
                long start = Math.max(earliest, Math.max(0, task.start()));
                long end = Math.min(latest, Math.min(durationNanos, task.end()));
                if (start < end && look.part != Part.UNOBSERVED) {
                    stretches.add(new Stretch(
                            start, end, look.part, snapshot.stack(), snapshot, TimedCalls.NONE, look.runQueueShare));
                }
            });
        }
    }

    /** A call waits, except where the nearest snapshot inside it computes or wants a lock, as in an embedded database. */
    private void shareCall(int call, Intervals time, List<Look> looks, TimedCalls calls) {
        Part waiting = calls.waitingPart(call);
        for (int i = 0; i < Math.max(1, looks.size()); i++) {
            Look look = looks.isEmpty() ? null : looks.get(i);
            Look busy = look != null && (look.part == Part.CPU || look.part == Part.LOCK) ? look : null;
            CallPath stack = busy == null ? calls.stack(call) : calls.stack(call, busy.snapshot);
            time.between(border(time, looks, i), border(time, looks, i + 1), (start, end) -> {
                if (start < end) {
                    stretches.add(new Stretch(
                            start,
                            end,
                            busy == null ? waiting : busy.part,
                            stack,
                            look == null ? null : look.snapshot,
                            call,
                            busy == null ? 0 : busy.runQueueShare));
                }
            });
        }
    }

    /** The position halfway between a look and the one before it. */
    private static long border(Intervals time, List<Look> looks, int index) {
        if (index == 0 || index >= looks.size()) {
            return index == 0 ? 0 : time.length();
        }
        return (time.position(looks.get(index - 1).snapshot.offset())
                        + time.position(looks.get(index).snapshot.offset()))
                / 2;
    }

    private static Look look(SlowRequest.Snapshot before, SlowRequest.Snapshot now, SlowRequest.Snapshot after) {
        Part part = Activity.of(now);
        long elapsed = after.offset() - before.offset();
        if (part != Part.CPU || elapsed <= 0 || before.cpuNanos() < 0 || after.cpuNanos() < 0) {
            return new Look(now, part, 0);
        }
        double cpu = (double) Math.max(0, after.cpuNanos() - before.cpuNanos());
        double queue =
                before.runQueueNanos() < 0 ? 0 : (double) Math.max(0, after.runQueueNanos() - before.runQueueNanos());
        CallPath stack = now.stack();
        if ((stack == null || stack.site().isNative()) && cpu + queue < IDLE * elapsed) {
            return new Look(now, stack != null && Activity.isJdk(stack.site()) ? Part.WAIT : Part.IO, 0);
        }
        return new Look(now, part, queue == 0 ? 0 : queue / (cpu + queue));
    }

    @Nullable
    Stretch at(long offset) {
        int index = Sorted.floor(stretches, Stretch::start, offset);
        return index >= 0 && offset < stretches.get(index).end ? stretches.get(index) : null;
    }

    boolean isInCallAt(long offset) {
        Stretch stretch = at(offset);
        return stretch != null && stretch.call != TimedCalls.NONE;
    }

    /** When it was handed over, or else began. */
    long arrival() {
        return Math.min(task.submitted(), task.start());
    }

    boolean runsAt(long offset) {
        return task.start() <= offset && offset < task.end();
    }

    boolean isQueuedAt(long offset) {
        return task.submitted() <= offset && offset < task.start();
    }
}
