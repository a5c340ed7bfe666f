package dev.dwell.core.slow;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Context;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Why one request was slow. */
public final class Explanation {
    private final SlowRequest request;
    private final AppFrames app;
    private final CriticalPath path;
    private final List<Segment> segments;
    private final Map<Part, Long> nanos = new EnumMap<>(Part.class);
    private final Part cause;

    /** @param app overrides the request's own idea of its application's frames, unless it is the default */
    public Explanation(SlowRequest request, AppFrames app) {
        this.request = request;
        this.app = app.or(request.app());
        path = new CriticalPath(request);
        segments = path.segments();
        for (Part part : Part.values()) {
            nanos.put(part, 0L);
        }
        segments.forEach(segment -> nanos.merge(segment.part(), segment.nanos(), Long::sum));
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
                cause.key(),
                culprit(),
                breakdown,
                deadlock);
    }

    private @Nullable String culprit() {
        Map<String, Long> owners = new LinkedHashMap<>();
        for (Segment segment : segments) {
            String owner = segment.part() == cause ? owner(segment.stack()) : null;
            if (owner != null) {
                owners.merge(owner, segment.nanos(), Long::sum);
            }
        }
        return owners.isEmpty() ? null : CallTree.heaviest(owners);
    }

    private @Nullable String owner(@Nullable CallPath stack) {
        CallPath owner = CallPath.nearest(
                stack, site -> app.owns(site.frame()) || site.name().startsWith(CriticalPath.CALL));
        return owner == null ? null : owner.site().name();
    }

    public SlowDetail detail() {
        SlowSummary summary = summary();
        CallTree tree = new CallTree();
        Map<List<String>, Long> stacks = new LinkedHashMap<>(Map.of(List.of(), 0L));
        for (Segment segment : observed()) {
            tree.add(segment.stack(), segment.thread(), segment.nanos(), segment.snapshot());
            if (segment.part() == cause && Objects.equals(owner(segment.stack()), summary.culprit())) {
                stacks.merge(CallPath.names(segment.stack()), segment.nanos(), Long::sum);
            }
        }
        List<SlowDetail.LockOwner> owners = lockOwners();
        List<SlowDetail.ThreadTree> threads = new ArrayList<>();
        threadTrees()
                .forEach((name, own) ->
                        threads.add(new SlowDetail.ThreadTree(name, own.root.totalNanos / 1e6, own.rows())));
        List<Note> notes = request.skippedSnapshots() == 0
                ? List.of()
                : List.of(new Note(
                        "snapshots-skipped",
                        request.skippedSnapshots()
                                + " of this request's stacks were not taken, to keep within the agent's limits."));
        return new SlowDetail(
                summary,
                sentence(summary, owners),
                CallTree.heaviest(stacks),
                owners,
                tree.rows(),
                threads,
                timeline(),
                notes);
    }

    private List<Segment> observed() {
        return segments.stream()
                .filter(segment -> segment.part() != Part.UNOBSERVED)
                .toList();
    }

    /** The request's stacks as {@code slow-requests/{id}/records} exports them. */
    public List<Map<String, @Nullable Object>> records() {
        return StackRecords.of(threadTrees(), request.thresholdNanos());
    }

    private Map<String, CallTree> threadTrees() {
        Map<String, CallTree> trees = new LinkedHashMap<>();
        for (Lane lane : path.lanes()) {
            for (Lane.Stretch stretch : lane.stretches) {
                trees.computeIfAbsent(lane.task.thread(), name -> new CallTree())
                        .add(
                                stretch.snapshot().stack(),
                                lane.task.thread(),
                                stretch.end() - stretch.start(),
                                stretch.snapshot());
            }
        }
        return trees;
    }

    private List<SlowDetail.LockOwner> lockOwners() {
        Map<List<String>, Map<List<String>, Long>> stacksByOwner = new LinkedHashMap<>();
        for (Segment segment : segments) {
            SlowRequest.Snapshot seen = segment.snapshot();
            if (segment.part() == Part.LOCK && seen != null && !seen.ownerName().isEmpty()) {
                stacksByOwner
                        .computeIfAbsent(List.of(seen.ownerName(), seen.lockClass()), owner -> new LinkedHashMap<>())
                        .merge(CallPath.names(seen.ownerStack()), segment.nanos(), Long::sum);
            }
        }
        List<SlowDetail.LockOwner> owners = new ArrayList<>();
        stacksByOwner.forEach((owner, stacks) -> {
            double waitedMs =
                    stacks.values().stream().mapToLong(Long::longValue).sum() / 1e6;
            stacks.put(List.of(), 0L);
            owners.add(new SlowDetail.LockOwner(owner.get(0), owner.get(1), waitedMs, CallTree.heaviest(stacks)));
        });
        owners.sort(Comparator.comparingDouble(owner -> -owner.waitedMs()));
        return owners;
    }

    private List<SlowDetail.Span> timeline() {
        List<SlowDetail.Span> spans = new ArrayList<>();
        for (Lane lane : path.lanes()) {
            long started = Math.min(lane.task.start(), request.durationNanos());
            String thread = lane.task.thread().isEmpty() ? "[queue]" : lane.task.thread();
            if (lane.task.submitted() < started) {
                extend(spans, thread, lane.task.submitted(), started, Part.QUEUED, owner(lane.task.submitStack()));
            }
            for (Lane.Stretch stretch : lane.stretches) {
                Part part = stretch.runQueueShare() > 0.5 ? Part.RUN_QUEUE : stretch.part();
                extend(
                        spans,
                        thread,
                        stretch.start(),
                        stretch.end(),
                        part,
                        owner(stretch.snapshot().stack()));
            }
        }
        for (Segment segment : segments) {
            if (segment.part() == Part.GC) {
                extend(spans, "[GC]", segment.start(), segment.end(), Part.GC, null);
            }
        }
        return spans;
    }

    private static void extend(
            List<SlowDetail.Span> spans, String thread, long start, long end, Part part, @Nullable String frame) {
        double startMs = start / 1e6;
        SlowDetail.Span last = spans.isEmpty() ? null : spans.get(spans.size() - 1);
        if (last != null && last.equals(new SlowDetail.Span(thread, last.startMs(), startMs, part.key(), frame))) {
            startMs = spans.remove(spans.size() - 1).startMs();
        }
        spans.add(new SlowDetail.Span(thread, startMs, end / 1e6, part.key(), frame));
    }

    private String sentence(SlowSummary summary, List<SlowDetail.LockOwner> owners) {
        StringBuilder text = new StringBuilder(request.name())
                .append(request.finished() ? " took " : " is still running after ")
                .append(Units.duration((double) request.durationNanos()))
                .append(", of which ")
                .append(Units.duration((double) nanos.getOrDefault(cause, 0L)))
                .append(cause == Part.UNOBSERVED ? " went " : " was spent ")
                .append(cause.activity());
        if (summary.culprit() != null) {
            text.append(" in ").append(summary.culprit());
        }
        text.append('.');
        if (!summary.deadlock().isEmpty()) {
            text.append(" It is caught in a deadlock of ")
                    .append(String.join(", ", summary.deadlock()))
                    .append('.');
        } else if (cause == Part.LOCK && !owners.isEmpty()) {
            text.append(" The lock was held by ").append(owners.get(0).thread());
            owners.get(0).stack().stream()
                    .filter(name -> app.owns(Frame.java(name)))
                    .findFirst()
                    .ifPresent(name -> text.append(", in ").append(name));
            text.append('.');
        }
        return text.toString();
    }

    /** The merged logical stacks of several requests, weighted by elapsed time. A context's state is a {@link Part#key}. */
    public static Profile profile(Collection<Explanation> explanations) {
        ProfileBuilder profile =
                ProfileBuilder.summing(new Signal("slow", Units.NANOSECONDS, "snapshots"), new Stacks.Builder());
        for (Explanation one : explanations) {
            Set<SlowRequest.Snapshot> counted = Collections.newSetFromMap(new IdentityHashMap<>());
            for (Segment segment : one.segments) {
                List<Frame> frames = segment.part() == Part.UNOBSERVED
                        ? List.of(Frame.synthetic("[unobserved]"))
                        : CallPath.rootFirst(segment.stack()).stream()
                                .map(CallPath.Site::frame)
                                .toList();
                Context context = new Context(
                        segment.thread(),
                        segment.part().key(),
                        "",
                        one.request.name(),
                        one.request.traceId(),
                        one.request.labels());
                profile.add(
                        frames,
                        context,
                        segment.nanos(),
                        segment.snapshot() != null && counted.add(segment.snapshot()) ? 1 : 0);
            }
        }
        return profile.build();
    }
}
