package dev.dwell.core.slow;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lays a request out in lanes: one for each thread and queue, one for asynchronous calls and one for garbage collection. */
final class RequestTimeline {
    private final List<SlowDetail.Span> spans = new ArrayList<>();
    private final CallRanking ranking;

    private RequestTimeline(CallRanking ranking) {
        this.ranking = ranking;
    }

    /** @param owner gives a stack's nearest application frame */
    static List<SlowDetail.Span> of(
            Iterable<TaskTimeline> lanes,
            List<TimeSlice> segments,
            TimedCalls calls,
            CallRanking ranking,
            Function<@Nullable CallPath, @Nullable String> owner) {
        RequestTimeline timeline = new RequestTimeline(ranking);
        long durationNanos =
                segments.isEmpty() ? 0 : segments.get(segments.size() - 1).end();
        for (TaskTimeline lane : lanes) {
            for (TaskTimeline.Stretch stretch : lane.stretches) {
                Part part = stretch.runQueueShare() > 0.5 ? Part.RUN_QUEUE : stretch.part();
                timeline.add(
                        lane.task.thread(),
                        stretch.start(),
                        stretch.end(),
                        part,
                        owner.apply(stretch.stack()),
                        stretch.call());
            }
        }
        // Only waits that held the request up are drawn, so that they sum to the breakdown's figure.
        for (TimeSlice segment : segments) {
            SlowRequest.Task task = segment.queued();
            if (task != null) {
                timeline.add(
                        task.pool().isEmpty() ? "[queue]" : "[queue] " + task.pool(),
                        segment.start(),
                        segment.end(),
                        Part.QUEUED,
                        owner.apply(segment.stack()),
                        TimedCalls.NONE);
            }
        }
        for (SlowRequest.CallSpan span : calls.asynchronous()) {
            long start = Math.max(0, span.start());
            long end = Math.min(durationNanos, span.end());
            if (start < end) {
                timeline.add(
                        "[calls]",
                        start,
                        end,
                        calls.waitingPart(span.call()),
                        owner.apply(calls.stack(span.call())),
                        span.call());
            }
        }
        for (TimeSlice segment : segments) {
            if (segment.part() == Part.GC) {
                timeline.add("[GC]", segment.start(), segment.end(), Part.GC, null, TimedCalls.NONE);
            }
        }
        return timeline.spans;
    }

    /** Lengthens the last span instead, if this one only continues it. */
    private void add(String thread, long start, long end, Part part, @Nullable String frame, int call) {
        double startMs = start / 1e6;
        Integer rank = ranking.rank(call);
        SlowDetail.Span last = spans.isEmpty() ? null : spans.get(spans.size() - 1);
        if (last != null
                && last.equals(new SlowDetail.Span(thread, last.startMs(), startMs, part.key(), frame, rank))) {
            startMs = spans.remove(spans.size() - 1).startMs();
        }
        spans.add(new SlowDetail.Span(thread, startMs, end / 1e6, part.key(), frame, rank));
    }
}
