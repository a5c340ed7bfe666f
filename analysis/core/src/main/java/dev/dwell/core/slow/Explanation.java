package dev.dwell.core.slow;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Why one request was slow. */
public final class Explanation {
    /** Raise it with any change to what {@link #summary} gives, so that stored summaries are made again. */
    public static final int VERSION = 1;

    /** A cause that no more snapshots than this saw may be an accident of when they were taken. */
    private static final int FEW_SNAPSHOTS = 2;

    final SlowRequest request;
    final List<TimeSlice> segments;
    private final AppFrames app;
    private final TimedCalls calls;
    private final CriticalPath path;
    private final CallRanking ranking;
    private final Map<CallPath, Optional<String>> owners = new HashMap<>();
    private final Map<Part, Long> nanos = new EnumMap<>(Part.class);
    private final Part cause;

    /** @param app the user's own choice of application frames, which overrides the agent's unless it is the default */
    public Explanation(SlowRequest request, AppFrames app) {
        this.request = request;
        this.app = app.or(request.app());
        calls = new TimedCalls(request, this.app);
        path = new CriticalPath(request, calls);
        segments = path.segments();
        ranking = new CallRanking(request, calls, segments, app.prefixes().isEmpty());
        long[] sums = new long[Part.values().length];
        for (TimeSlice segment : segments) {
            sums[segment.part().ordinal()] += segment.nanos();
        }
        for (Part part : Part.values()) {
            nanos.put(part, sums[part.ordinal()]);
        }
        cause = request.durationNanos() == 0 ? Part.UNOBSERVED : CallTree.heaviest(nanos);
    }

    public SlowSummary summary() {
        Map<String, Double> breakdown = new LinkedHashMap<>();
        nanos.forEach((part, amount) -> breakdown.put(part.key(), amount / 1e6));
        List<String> deadlock = request.finished()
                ? List.of()
                : request.snapshots().stream()
                        .map(SlowRequest.Snapshot::deadlock)
                        .reduce(List.of(), (earlier, later) -> later.isEmpty() ? earlier : later);
        List<QueueWait> queues = Queues.of(request, segments, app);
        String culprit = ownCulprit();
        return new SlowSummary(
                request.id(),
                request.service(),
                request.instance(),
                request.name(),
                request.traceId().isEmpty() ? null : request.traceId(),
                request.spanId().isEmpty() ? null : request.spanId(),
                request.labels(),
                Units.instant(request.startNanos()),
                request.durationNanos() / 1e6,
                request.thresholdNanos() / 1e6,
                request.finished(),
                request.tail(),
                request.status().isEmpty() ? null : request.status(),
                request.failed(),
                cause.key(),
                culprit == null && cause == Part.QUEUED ? waitedBehind(queues.get(0)) : culprit,
                breakdown,
                deadlock,
                ranking.calls,
                ranking.dominant,
                queues);
    }

    private @Nullable String waitedBehind(QueueWait queue) {
        String frame =
                queue.busyWith().isEmpty() ? null : queue.busyWith().get(0).frame();
        CallPath.Site site = frame == null ? null : CallPath.Site.parse(frame);
        return site != null && app.owns(site.frame()) ? site.name() : null;
    }

    private @Nullable String ownCulprit() {
        Map<String, Long> amounts = new LinkedHashMap<>();
        for (TimeSlice segment : segments) {
            String owner = segment.part() == cause ? owner(segment.stack()) : null;
            if (owner != null) {
                amounts.merge(owner, segment.nanos(), Long::sum);
            }
        }
        return amounts.isEmpty() ? null : CallTree.heaviest(amounts);
    }

    private @Nullable String owner(@Nullable CallPath stack) {
        return stack == null
                ? null
                : owners.computeIfAbsent(
                                stack,
                                first -> Optional.ofNullable(CallPath.nearest(
                                                stack,
                                                site -> app.owns(site.frame())
                                                        || site.name().startsWith(CriticalPath.CALL)))
                                        .map(owner -> owner.site().name()))
                        .orElse(null);
    }

    public SlowDetail detail() {
        SlowSummary summary = summary();
        CallTree tree = new CallTree(CallPath.Site::nameAndLine);
        Map<List<String>, Long> stacks = new LinkedHashMap<>(Map.of(List.of(), 0L));
        String culprit = ownCulprit();
        long culpritNanos = 0;
        long offThreadNanos = 0;
        for (TimeSlice segment : observed()) {
            tree.add(segment.stack(), segment.thread(), segment.nanos(), segment.snapshot());
            if (segment.part() == cause && Objects.equals(owner(segment.stack()), culprit)) {
                stacks.merge(CallPath.names(segment.stack()), segment.nanos(), Long::sum);
                culpritNanos += segment.nanos();
            }
            CallPath stack = segment.stack();
            if (segment.part() == cause && stack != null && stack.site().equals(CriticalPath.NO_THREAD)) {
                offThreadNanos += segment.nanos();
            }
        }
        List<SlowDetail.LockOwner> lockOwners = lockOwners();
        List<SlowDetail.ThreadTree> threads = new ArrayList<>();
        threadTrees(CallPath.Site::nameAndLine)
                .forEach((name, own) ->
                        threads.add(new SlowDetail.ThreadTree(name, own.root.totalNanos / 1e6, own.rows(app))));
        return new SlowDetail(
                summary,
                Headline.of(
                        summary,
                        new Headline.Cause(cause, culprit, culpritNanos / 1e6, offThreadNanos / 1e6),
                        ranking,
                        lockOwners,
                        app),
                CallTree.heaviest(stacks),
                lockOwners,
                tree.rows(app),
                threads,
                RequestTimeline.of(path.lanes(), segments, calls, ranking, this::owner),
                notes());
    }

    private List<Note> notes() {
        List<Note> notes = new ArrayList<>();
        Set<SlowRequest.Snapshot> witnesses = Collections.newSetFromMap(new IdentityHashMap<>());
        long sampledNanos = 0;
        for (TimeSlice segment : segments) {
            if (segment.part() == cause && !segment.isTimed()) {
                witnesses.add(segment.snapshot());
                sampledNanos += segment.nanos();
            }
        }
        if (witnesses.size() <= FEW_SNAPSHOTS && sampledNanos > nanos.getOrDefault(cause, 0L) / 2) {
            notes.add(new Note(
                    "few-snapshots",
                    "The cause, " + cause.key() + ", rests on "
                            + (witnesses.size() == 1 ? "one snapshot" : "two snapshots")
                            + ", so the request may have spent much of that time on something else."));
        }
        if (request.skippedSnapshots() != 0) {
            notes.add(new Note(
                    "snapshots-skipped",
                    request.skippedSnapshots()
                            + " of this request's stacks were not taken, to keep within the agent's limits."));
        }
        return notes;
    }

    private List<TimeSlice> observed() {
        return segments.stream()
                .filter(segment -> segment.part() != Part.UNOBSERVED)
                .toList();
    }

    /** The request's stacks as {@code slow-requests/{id}/records} exports them. */
    public List<Map<String, @Nullable Object>> records() {
        return StackRecords.of(threadTrees(CallPath.Site::name), request.thresholdNanos());
    }

    private Map<String, CallTree> threadTrees(Function<CallPath.Site, String> key) {
        Map<String, CallTree> trees = new LinkedHashMap<>();
        for (TaskTimeline lane : path.lanes()) {
            for (TaskTimeline.Stretch stretch : lane.stretches) {
                trees.computeIfAbsent(lane.task.thread(), name -> new CallTree(key))
                        .add(stretch.stack(), lane.task.thread(), stretch.end() - stretch.start(), stretch.snapshot());
            }
        }
        return trees;
    }

    private List<SlowDetail.LockOwner> lockOwners() {
        Map<List<String>, Map<List<String>, Long>> stacksByOwner = new LinkedHashMap<>();
        for (TimeSlice segment : segments) {
            SlowRequest.Snapshot seen = segment.snapshot();
            if (segment.part() == Part.LOCK && seen != null && !seen.ownerName().isEmpty()) {
                stacksByOwner
                        .computeIfAbsent(List.of(seen.ownerName(), seen.lockClass()), owner -> new LinkedHashMap<>())
                        .merge(
                                CallPath.leafFirst(seen.ownerStack()).stream()
                                        .map(CallPath.Site::nameAndLine)
                                        .toList(),
                                segment.nanos(),
                                Long::sum);
            }
        }
        List<SlowDetail.LockOwner> holders = new ArrayList<>();
        stacksByOwner.forEach((owner, stacks) -> {
            double waitedMs =
                    stacks.values().stream().mapToLong(Long::longValue).sum() / 1e6;
            stacks.put(List.of(), 0L);
            List<String> lines = CallTree.heaviest(stacks);
            holders.add(new SlowDetail.LockOwner(
                    owner.get(0),
                    owner.get(1),
                    waitedMs,
                    lines.stream().map(line -> CallPath.Site.parse(line).name()).toList(),
                    lines));
        });
        holders.sort(Comparator.comparingDouble(owner -> -owner.waitedMs()));
        return holders;
    }
}
