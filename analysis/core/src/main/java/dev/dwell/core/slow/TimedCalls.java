package dev.dwell.core.slow;

import dev.dwell.core.call.CallText;
import dev.dwell.core.call.CallTotal;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.slow.SlowRequest.CallSpan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds a request's calls by task and time, and says where each was made. A call is known by its index in the request. */
final class TimedCalls {
    /** In place of a call's index. */
    static final int NONE = -1;

    private final SlowRequest request;
    private final AppFrames app;
    private final Map<Integer, List<CallSpan>> byTask = new HashMap<>();
    private final List<CallSpan> asynchronous = new ArrayList<>();

    /** From each key on, the asynchronous call that returns last of those that have begun. */
    private final NavigableMap<Long, CallSpan> lastToReturn = new TreeMap<>();

    /** By call, the stack of a snapshot that was taken inside it, or that saw a thread blocked in I/O while it was under way. */
    private final Map<Integer, CallPath> seen = new HashMap<>();

    /** The library methods that a thread is in only during a span. */
    private final Set<String> spannedEntries = new HashSet<>();

    private final Map<Integer, CallPath> stacks = new HashMap<>();

    TimedCalls(SlowRequest request, AppFrames app) {
        this.request = request;
        this.app = app;
        Map<Integer, SlowRequest.Task> tasks = new HashMap<>();
        request.tasks().forEach(task -> tasks.put(task.id(), task));
        List<CallSpan> inOrder = new ArrayList<>(request.callSpans());
        inOrder.sort(Comparator.comparingLong(CallSpan::start).thenComparingLong(span -> -span.end()));
        for (CallSpan span : inOrder) {
            // A task that the agent left out has no lane, so its call is followed as an asynchronous one is.
            SlowRequest.Task task = span.task() == 0 ? null : tasks.get(span.task());
            if (task == null) {
                addAsynchronous(span);
            } else {
                addTo(task, span);
            }
        }
        findSpannedEntries();
        for (SlowRequest.Snapshot snapshot : request.snapshots()) {
            int call = at(snapshot);
            if (call == NONE && Activity.of(snapshot) == Part.IO) {
                call = asynchronousAt(snapshot.offset());
            }
            if (call != NONE && snapshot.stack() != null) {
                seen.putIfAbsent(call, snapshot.stack());
            }
        }
    }

    private void findSpannedEntries() {
        long[] spans = new long[request.calls().size()];
        byTask.values().forEach(own -> own.forEach(span -> spans[span.call()]++));
        Set<String> partly = new HashSet<>();
        for (int call = 0; call < spans.length; call++) {
            String entry = entry(call);
            if (entry != null) {
                (spans[call] >= total(call).count() ? spannedEntries : partly).add(entry);
            }
        }
        spannedEntries.removeAll(partly);
    }

    /** The library method through which the call was made; null if its stack does not show one. */
    private @Nullable String entry(int call) {
        CallPath stack = request.calls().get(call).stack();
        return stack == null || app.owns(stack.site().frame())
                ? null
                : stack.site().name();
    }

    /**
     * Whether a snapshot's stack contradicts its time. The two are not read at once, so among short calls a stack may be
     * from just inside a call and its time from just outside, or the reverse.
     */
    boolean isMistimed(SlowRequest.Snapshot snapshot) {
        int call = at(snapshot);
        if (call == NONE) {
            return !spannedEntries.isEmpty()
                    && CallPath.nearest(snapshot.stack(), site -> spannedEntries.contains(site.name())) != null;
        }
        String entry = entry(call);
        return entry != null
                && snapshot.stack() != null
                && CallPath.nearest(snapshot.stack(), site -> site.name().equals(entry)) == null;
    }

    private void addAsynchronous(CallSpan span) {
        asynchronous.add(span);
        if (lastToReturn.isEmpty()
                || span.end() > lastToReturn.lastEntry().getValue().end()) {
            lastToReturn.put(span.start(), span);
        }
    }

    /** A call inside another, such as a pool's test of its connection, is part of the outer one. */
    private void addTo(SlowRequest.Task task, CallSpan span) {
        List<CallSpan> own = byTask.computeIfAbsent(task.id(), id -> new ArrayList<>());
        long start = Math.max(
                span.start(),
                own.isEmpty()
                        ? Math.max(0, task.start())
                        : own.get(own.size() - 1).end());
        long end = Math.min(span.end(), Math.min(task.end(), request.durationNanos()));
        if (start < end) {
            own.add(new CallSpan(span.call(), span.task(), start, end));
        }
    }

    /** In order, apart from each other, and inside the task and the request. */
    List<CallSpan> of(int task) {
        return byTask.getOrDefault(task, List.of());
    }

    /** In the order of their starts. */
    List<CallSpan> asynchronous() {
        return asynchronous;
    }

    /** The call that a snapshot was taken inside. */
    int at(SlowRequest.Snapshot snapshot) {
        List<CallSpan> spans = of(snapshot.task());
        int index = Sorted.floor(spans, CallSpan::start, snapshot.offset());
        return index >= 0 && snapshot.offset() < spans.get(index).end()
                ? spans.get(index).call()
                : NONE;
    }

    /** Of the asynchronous calls that are under way, the one that returns last. */
    int asynchronousAt(long offset) {
        Map.Entry<Long, CallSpan> latest = lastToReturn.floorEntry(offset);
        return latest != null && offset < latest.getValue().end()
                ? latest.getValue().call()
                : NONE;
    }

    CallTotal total(int call) {
        return request.calls().get(call).total();
    }

    /** What waiting for this call counts as. */
    Part waitingPart(int call) {
        return total(call).isConnection() ? Part.WAIT : Part.IO;
    }

    /** The place that made the call, under a leaf that names it. */
    CallPath stack(int call) {
        return stacks.computeIfAbsent(call, first -> {
            CallTotal total = total(call);
            CallPath place = request.calls().get(call).stack();
            if (place == null) {
                place = ownFrame(seen.get(call));
            }
            if (place == null && total.caller() != null) {
                place = new CallPath(null, CallPath.Site.parse(total.caller()));
            }
            return new CallPath(
                    place, CallPath.Site.remark("[" + total.kind() + ": " + CallText.shortName(total.name()) + "]"));
        });
    }

    /** The call's stack, with the frames that a snapshot saw inside the call under it. */
    CallPath stack(int call, SlowRequest.Snapshot inside) {
        CallPath stack = stack(call);
        CallPath place = stack.caller();
        List<CallPath.Site> sites = CallPath.rootFirst(inside.stack());
        int entered = place == null
                ? 0
                : sites.stream()
                                .map(CallPath.Site::name)
                                .toList()
                                .lastIndexOf(place.site().name())
                        + 1;
        if (place != null && entered == 0) {
            return stack;
        }
        for (CallPath.Site site : sites.subList(entered, sites.size())) {
            stack = new CallPath(stack, site);
        }
        return stack;
    }

    /** @param trustAgent false if the user has named the application's packages, which the agent did not know */
    @Nullable
    String caller(int call, boolean trustAgent) {
        String agents = total(call).caller();
        if (trustAgent && agents != null && !AppFrames.isGenerated(agents)) {
            return agents;
        }
        CallPath own = ownFrame(request.calls().get(call).stack());
        own = own == null ? ownFrame(seen.get(call)) : own;
        if (own != null) {
            return own.site().nameAndLine();
        }
        return agents != null && app.owns(CallPath.Site.parse(agents).frame()) ? agents : null;
    }

    private @Nullable CallPath ownFrame(@Nullable CallPath stack) {
        return CallPath.nearest(stack, site -> app.owns(site.frame()));
    }
}
