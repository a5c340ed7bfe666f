package dev.dwell.formats.batch;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.FrameNames;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.slow.CallPath;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.protocol.v1.AgentStatus;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.SlowFragment;
import dev.dwell.protocol.v1.SlowSnapshot;
import dev.dwell.protocol.v1.SlowTask;
import dev.dwell.protocol.v1.StackFrame;
import dev.dwell.protocol.v1.StackTree;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The slow requests of a batch. */
public final class SlowFragments {
    /** The most tasks, snapshots and pauses in one fragment. */
    private static final int MAX_PARTS = 50_000;

    /** A year: far above any real request, and far below what offsets can hold. */
    private static final long MAX_NANOS = 365 * 86_400_000_000_000L;

    private SlowFragments() {}

    /** One for each fragment, in order. {@link SlowRequest#merge} joins those of one request. */
    public static List<SlowRequest> decode(Batch batch) {
        List<@Nullable CallPath> paths = paths(batch.getStacks());
        List<SlowRequest> requests = new ArrayList<>();
        for (SlowFragment fragment : batch.getSlowRequestsList()) {
            if (fragment.getTasksCount()
                            + fragment.getSnapshotsCount()
                            + fragment.getGcPausesCount()
                            + fragment.getCallsCount()
                    > MAX_PARTS) {
                throw new BadInputException(
                        "a slow request has more than " + Units.count(MAX_PARTS) + " tasks, snapshots and pauses");
            }
            Map<String, String> labels = new TreeMap<>(batch.getLabelsMap());
            labels.putAll(fragment.getLabelsMap());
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
                    fragment.getCallsList().stream()
                            .map(call -> new SlowRequest.Call(
                                    call.getName(), offset(call.getOffset()), span(call.getDurationNanos())))
                            .toList(),
                    fragment.getTasksComplete(),
                    fragment.getSkippedSnapshots(),
                    new AppFrames(batch.getAgent().getAppPackagesList())));
        }
        return requests;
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
                at(paths, task.getSubmitStack()));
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

    private static CallPath.Site site(StackFrame frame) {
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
        return new BadInputException("the stacks of the batch's slow requests are malformed");
    }

    /** For a batch that decodes: one small batch for each fragment, with only its own stacks, for a store to keep as bytes. */
    public static List<Batch> split(Batch batch) {
        List<Batch> parts = new ArrayList<>();
        for (SlowFragment fragment : batch.getSlowRequestsList()) {
            StackSubset stacks = new StackSubset(batch.getStacks());
            SlowFragment.Builder own = fragment.toBuilder().clearTasks().clearSnapshots();
            for (SlowTask task : fragment.getTasksList()) {
                own.addTasks(task.toBuilder().setSubmitStack(stacks.copy(task.getSubmitStack())));
            }
            for (SlowSnapshot snapshot : fragment.getSnapshotsList()) {
                own.addSnapshots(snapshot.toBuilder()
                        .setStack(stacks.copy(snapshot.getStack()))
                        .setOwnerStack(stacks.copy(snapshot.getOwnerStack())));
            }
            parts.add(Batch.newBuilder()
                    .setFormatVersion(batch.getFormatVersion())
                    .setInstance(batch.getInstance())
                    .setService(batch.getService())
                    .putAllLabels(batch.getLabelsMap())
                    .setAgent(AgentStatus.newBuilder()
                            .addAllAppPackages(batch.getAgent().getAppPackagesList()))
                    .addSlowRequests(own)
                    .setStacks(stacks.subset)
                    .build());
        }
        return parts;
    }

    private static final class StackSubset {
        private final StackTree whole;
        private final StackTree.Builder subset = StackTree.newBuilder();
        private final Map<Integer, Integer> nodes = new HashMap<>(Map.of(0, 0));
        private final Map<Integer, Integer> frames = new HashMap<>();

        StackSubset(StackTree whole) {
            this.whole = whole;
        }

        int copy(int node) {
            Deque<Integer> pending = new ArrayDeque<>();
            int at = node;
            for (; !nodes.containsKey(at); at = whole.getParent(at - 1)) {
                pending.push(at);
            }
            int copy = nodes.get(at);
            for (int next : pending) {
                int frame = frames.computeIfAbsent(
                        whole.getFrame(next - 1),
                        id -> subset.addFrames(whole.getFrames(id)).getFramesCount() - 1);
                copy = subset.addParent(copy).addFrame(frame).getFrameCount();
                nodes.put(next, copy);
            }
            return copy;
        }
    }
}
