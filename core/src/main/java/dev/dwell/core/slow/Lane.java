package dev.dwell.core.slow;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One task's time, shared out among its snapshots. */
final class Lane {
    /** A native call that gets less of a CPU than this, and waits for none, is blocked. */
    private static final double IDLE = 0.1;

    /**
     * The time that one snapshot owns.
     *
     * @param runQueueShare of a {@link Part#CPU} stretch, the part spent waiting for a CPU
     */
    record Stretch(long start, long end, SlowRequest.Snapshot snapshot, Part part, double runQueueShare) {}

    final SlowRequest.Task task;
    final List<Stretch> stretches = new ArrayList<>();
    private final NavigableMap<Long, Stretch> byStart = new TreeMap<>();

    /**
     * Each snapshot owns the time nearer to it than to its neighbours, at most one interval on either side, inside its task
     * and its request.
     */
    Lane(SlowRequest.Task task, List<SlowRequest.Snapshot> inOrder, long durationNanos) {
        this.task = task;
        for (int i = 0; i < inOrder.size(); i++) {
            SlowRequest.Snapshot now = inOrder.get(i);
            SlowRequest.Snapshot before = i > 0 ? inOrder.get(i - 1) : null;
            SlowRequest.Snapshot after = i + 1 < inOrder.size() ? inOrder.get(i + 1) : null;
            long start = Math.max(Math.max(0, task.start()), now.offset() - now.intervalNanos());
            long end = Math.min(Math.min(durationNanos, task.end()), now.offset() + now.intervalNanos());
            start = before == null ? start : Math.max(start, (before.offset() + now.offset()) / 2);
            end = after == null ? end : Math.min(end, (now.offset() + after.offset()) / 2);
            if (start < end && Activity.of(now) != Part.UNOBSERVED) {
                Stretch stretch = classify(start, end, before == null ? now : before, now, after == null ? now : after);
                stretches.add(stretch);
                byStart.put(start, stretch);
            }
        }
    }

    private static Stretch classify(
            long start, long end, SlowRequest.Snapshot before, SlowRequest.Snapshot now, SlowRequest.Snapshot after) {
        Part part = Activity.of(now);
        long elapsed = after.offset() - before.offset();
        if (part != Part.CPU || elapsed <= 0 || before.cpuNanos() < 0 || after.cpuNanos() < 0) {
            return new Stretch(start, end, now, part, 0);
        }
        double cpu = (double) Math.max(0, after.cpuNanos() - before.cpuNanos());
        double queue =
                before.runQueueNanos() < 0 ? 0 : (double) Math.max(0, after.runQueueNanos() - before.runQueueNanos());
        CallPath stack = now.stack();
        if ((stack == null || stack.site().isNative()) && cpu + queue < IDLE * elapsed) {
            return new Stretch(start, end, now, stack != null && Activity.isJdk(stack.site()) ? Part.WAIT : Part.IO, 0);
        }
        return new Stretch(start, end, now, part, queue == 0 ? 0 : queue / (cpu + queue));
    }

    @Nullable
    Stretch at(long offset) {
        Map.Entry<Long, Stretch> entry = byStart.floorEntry(offset);
        return entry != null && offset < entry.getValue().end ? entry.getValue() : null;
    }

    boolean runsAt(long offset) {
        return task.start() <= offset && offset < task.end();
    }

    boolean isQueuedAt(long offset) {
        return task.submitted() <= offset && offset < task.start();
    }
}
