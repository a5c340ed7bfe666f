package dev.dwell.formats.batch;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.call.CallTotal;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.FrameNames;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.slow.CallPath;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.core.slow.ThreadSample;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.CallSpans;
import dev.dwell.protocol.v1.SlowCall;
import dev.dwell.protocol.v1.SlowFragment;
import dev.dwell.protocol.v1.SlowSnapshot;
import dev.dwell.protocol.v1.SlowTask;
import dev.dwell.protocol.v1.StackFrame;
import dev.dwell.protocol.v1.StackTree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The slow requests of a batch. */
public final class SlowFragments {
    /** The most tasks, snapshots, pauses and calls in one fragment. */
    private static final int MAX_PARTS = 50_000;

    private static final int MAX_SAMPLES = 1_000;

    /** A year: far above any real request, and far below what offsets can hold. */
    private static final long MAX_NANOS = 365 * 86_400_000_000_000L;

    private SlowFragments() {}

    /** One for each fragment, in order. {@link SlowRequest#merge} joins those of one request. */
    public static List<SlowRequest> decode(Batch batch) {
        if (batch.getSlowRequestsCount() == 0) {
            return List.of();
        }
        List<@Nullable CallPath> paths = paths(batch.getStacks());
        List<SlowRequest> requests = new ArrayList<>();
        for (SlowFragment fragment : batch.getSlowRequestsList()) {
            if (fragment.getTasksCount()
                            + fragment.getSnapshotsCount()
                            + fragment.getGcPausesCount()
                            + fragment.getCallsCount()
                            + fragment.getCallSpans().getCallCount()
                    > MAX_PARTS) {
                throw new BadInputException("a slow request has more than " + Units.count(MAX_PARTS)
                        + " tasks, snapshots, pauses and calls");
            }
            Map<String, String> labels = new TreeMap<>(batch.getLabelsMap());
            labels.putAll(fragment.getLabelsMap());
            Calls calls = fragment.getCallTotalsCount() == 0 && !fragment.hasCallSpans()
                    ? olderCalls(fragment)
                    : calls(fragment, paths);
            requests.add(new SlowRequest(
                    batch.getInstance() + ":" + Long.toUnsignedString(fragment.getId()),
                    batch.getService(),
                    batch.getInstance(),
                    fragment.getName(),
                    fragment.getTraceId(),
                    fragment.getSpanId(),
                    labels,
                    fragment.getStartUnixNanos(),
                    span(fragment.getDurationNanos()),
                    fragment.getFinished(),
                    fragment.getThresholdNanos(),
                    fragment.getTail(),
                    fragment.getStatus(),
                    fragment.getFailed(),
                    fragment.getTasksList().stream()
                            .map(task -> task(task, paths))
                            .toList(),
                    fragment.getSnapshotsList().stream()
                            .map(snapshot -> snapshot(snapshot, paths))
                            .toList(),
                    fragment.getGcPausesList().stream()
                            .map(pause ->
                                    new SlowRequest.Pause(offset(pause.getOffset()), span(pause.getDurationNanos())))
                            .toList(),
                    calls.totals,
                    calls.spans,
                    fragment.getTasksComplete(),
                    fragment.getSkippedSnapshots(),
                    new AppFrames(batch.getAgent().getAppPackagesList())));
        }
        return requests;
    }

    private record Calls(List<SlowRequest.Call> totals, List<SlowRequest.CallSpan> spans) {}

    private static Calls calls(SlowFragment fragment, List<@Nullable CallPath> paths) {
        List<SlowRequest.Call> totals = new ArrayList<>();
        for (CallTotal total : CallTotals.decode(fragment.getCallTotalsList())) {
            totals.add(new SlowRequest.Call(
                    total, at(paths, fragment.getCallTotals(totals.size()).getStack())));
        }
        CallSpans columns = fragment.getCallSpans();
        int count = columns.getCallCount();
        if (columns.getTaskCount() != count
                || columns.getOffsetCount() != count
                || columns.getDurationNanosCount() != count) {
            throw new BadInputException("a slow request's call spans have columns of different lengths");
        }
        List<SlowRequest.CallSpan> spans = new ArrayList<>();
        for (int row = 0; row < count; row++) {
            if (columns.getCall(row) < 0 || columns.getCall(row) >= totals.size()) {
                throw new BadInputException("a slow request has a span of a call that is not among its calls");
            }
            long start = offset(columns.getOffset(row));
            spans.add(new SlowRequest.CallSpan(
                    columns.getCall(row), columns.getTask(row), start, start + span(columns.getDurationNanos(row))));
        }
        return new Calls(totals, spans);
    }

    /** Agents without hooks send each call by itself, with no kind and no thread. */
    private static Calls olderCalls(SlowFragment fragment) {
        Map<String, Integer> indexes = new HashMap<>();
        Map<String, CallTotal> totals = new LinkedHashMap<>();
        List<SlowRequest.CallSpan> spans = new ArrayList<>();
        for (SlowCall call : fragment.getCallsList()) {
            long start = offset(call.getOffset());
            long nanos = span(call.getDurationNanos());
            indexes.putIfAbsent(call.getName(), indexes.size());
            totals.merge(
                    call.getName(),
                    new CallTotal(CallTotal.OTHER_KIND, call.getName(), 1, nanos, nanos, 0, null, 0, 0, null),
                    CallTotal::plus);
            spans.add(new SlowRequest.CallSpan(indexes.getOrDefault(call.getName(), 0), 0, start, start + nanos));
        }
        return new Calls(
                totals.values().stream()
                        .map(total -> new SlowRequest.Call(total, null))
                        .toList(),
                spans);
    }

    private static SlowRequest.Task task(SlowTask task, List<@Nullable CallPath> paths) {
        return new SlowRequest.Task(
                task.getId(),
                task.getParent(),
                task.getThreadName(),
                task.getVirtualThread(),
                task.hasSubmittedOffset() ? offset(task.getSubmittedOffset()) : SlowRequest.NEVER,
                task.hasStartOffset() ? offset(task.getStartOffset()) : SlowRequest.NEVER,
                task.hasEndOffset() ? offset(task.getEndOffset()) : SlowRequest.NEVER,
                at(paths, task.getSubmitStack()),
                task.getPool(),
                task.getTaskClass(),
                samples(task.getBusyWithList(), paths));
    }

    static List<ThreadSample> samples(
            List<dev.dwell.protocol.v1.ThreadSample> samples, List<@Nullable CallPath> paths) {
        if (samples.size() > MAX_SAMPLES) {
            throw new BadInputException(
                    "a queue or an event loop was seen in more than " + Units.count(MAX_SAMPLES) + " places");
        }
        return samples.stream()
                .filter(sample -> sample.getCount() != 0)
                .map(sample -> new ThreadSample(
                        at(paths, sample.getStack()),
                        sample.getState(),
                        sample.getRequest(),
                        Integer.toUnsignedLong(sample.getCount())))
                .toList();
    }

    private static SlowRequest.Snapshot snapshot(SlowSnapshot snapshot, List<@Nullable CallPath> paths) {
        CallPath stack = at(paths, snapshot.getStack());
        if (snapshot.getTruncated()) {
            List<CallPath.Site> sites = CallPath.rootFirst(stack);
            stack = new CallPath(null, CallPath.Site.remark(Frame.TRUNCATED.name()));
            for (CallPath.Site site : sites) {
                stack = new CallPath(stack, site);
            }
        }
        return new SlowRequest.Snapshot(
                snapshot.getTask(),
                offset(snapshot.getOffset()),
                span(snapshot.getIntervalNanos()),
                snapshot.getState(),
                stack,
                snapshot.hasCpuNanos() ? snapshot.getCpuNanos() : -1,
                snapshot.hasRunQueueNanos() ? snapshot.getRunQueueNanos() : -1,
                FrameNames.className(snapshot.getLockClass()),
                snapshot.getOwnerName(),
                at(paths, snapshot.getOwnerStack()),
                snapshot.getDeadlockList());
    }

    /** By node. */
    static List<@Nullable CallPath> paths(StackTree tree) {
        if (tree.getParentCount() != tree.getFrameCount()) {
            throw malformed();
        }
        List<CallPath.Site> sites =
                tree.getFramesList().stream().map(SlowFragments::site).toList();
        List<@Nullable CallPath> paths = new ArrayList<>(Collections.singletonList(null));
        int[] depths = new int[tree.getParentCount() + 1];
        for (int n = 0; n < tree.getParentCount(); n++) {
            CallPath caller = at(paths, tree.getParent(n));
            depths[n + 1] = depths[tree.getParent(n)] + 1;
            if (tree.getFrame(n) < 0 || tree.getFrame(n) >= sites.size() || depths[n + 1] > Stacks.MAX_DEPTH) {
                throw malformed();
            }
            paths.add(new CallPath(caller, sites.get(tree.getFrame(n))));
        }
        return paths;
    }

    static CallPath.Site site(StackFrame frame) {
        return new CallPath.Site(
                FrameNames.normalize(frame.getClassName()) + "." + frame.getMethod(), frame.getFile(), frame.getLine());
    }

    private static @Nullable CallPath at(List<@Nullable CallPath> paths, int node) {
        if (node < 0 || node >= paths.size()) {
            throw malformed();
        }
        return paths.get(node);
    }

    private static long span(long nanos) {
        return Math.max(0, offset(nanos));
    }

    private static long offset(long nanos) {
        if (nanos < -MAX_NANOS || nanos > MAX_NANOS) {
            throw new BadInputException("a slow request has a time that is more than a year from its start");
        }
        return nanos;
    }

    private static BadInputException malformed() {
        return new BadInputException("the batch's stacks are malformed");
    }
}
