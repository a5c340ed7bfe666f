package dev.dwell.agent.slow;

import dev.dwell.agent.call.CallLog;
import dev.dwell.agent.call.CallSum;
import dev.dwell.agent.config.Identity;
import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.request.Lane;
import dev.dwell.agent.request.Place;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Task;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.request.TrackedRequest;
import dev.dwell.agent.stack.CallStack;
import dev.dwell.agent.stack.Origin;
import dev.dwell.agent.stack.StackTreeWriter;
import dev.dwell.protocol.v1.Batch;
import dev.dwell.protocol.v1.CallTotal;
import dev.dwell.protocol.v1.SlowFragment;
import dev.dwell.protocol.v1.SlowPause;
import dev.dwell.protocol.v1.SlowSnapshot;
import dev.dwell.protocol.v1.SlowTask;
import dev.dwell.protocol.v1.StackFrame;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** Writes one batch's slow requests. */
final class FragmentWriter {
    private static final long NOTICEABLE_WAIT_NANOS = 5_000_000;
    private static final int EXPLAINED_WAITS = 8;

    /** A pool's task wakes its waiter before it returns, so one that ends this soon after its request ended with it. */
    private static final long RETURN_NANOS = 50_000_000;

    private final StackTreeWriter tree;
    private final long unixOffset = Ticker.unixOffset();
    private final PoolActivity activity;
    private final GcPauses gcPauses;
    private final RequestTracker tracker;
    private final AppCode app;
    private final Health health;

    FragmentWriter(PoolActivity activity, GcPauses gcPauses, RequestTracker tracker, AppCode app, Health health) {
        this.tracker = tracker;
        this.tree = new StackTreeWriter(tracker.budgets);
        this.app = app;
        this.activity = activity;
        this.gcPauses = gcPauses;
        this.health = health;
    }

    /** Adds the requests that have finished, which it frees, and those of the watched that are slow by now. */
    void addTo(Batch.Builder batch, List<Watch> finished, Collection<Watch> watched, LongSupplier clock) {
        for (Watch watch : finished) {
            batch.addSlowRequests(write(watch, true, watch.request.end()));
            watch.drop();
        }
        for (Watch watch : watched) {
            long now = clock.getAsLong();
            if (watch.request.end() == 0 && now - watch.request.start >= watch.thresholdNanos) {
                batch.addSlowRequests(write(watch, false, now));
            }
        }
        batch.setStacks(tree.build());
    }

    /** The request as it stood at {@code until}, which is its end if it has finished. */
    private SlowFragment write(Watch watch, boolean finished, long until) {
        TrackedRequest request = watch.request;
        List<SlowPause> pauses = gcPauses.between(Math.max(request.start, watch.exportedUntil), until, request.start);
        watch.exportedUntil = until;
        SlowFragment.Builder fragment = SlowFragment.newBuilder()
                .setId(request.id())
                .setName(request.name())
                .setTraceId(request.traceId())
                .setSpanId(request.spanId())
                .putAllLabels(request.labels())
                .setStartUnixNanos(request.start + unixOffset)
                .setDurationNanos(until - request.start)
                .setFinished(finished)
                .setThresholdNanos(watch.thresholdNanos)
                .setTasksComplete(request.taskList.isComplete(until - request.start))
                .setTail(watch.inTail)
                .setStatus(request.status())
                .setFailed(request.failed())
                .addAllGcPauses(pauses);

        List<Task> tasks = request.tasks();
        for (Snapshot snapshot : finished ? watch.finish() : watch.takeSnapshots()) {
            if (snapshot.view.time > until || !tasks.contains(snapshot.task)) {
                continue;
            }
            int stack = tree.add(snapshot.stack);
            watch.skip(stack == 0 ? 1 : 0);
            fragment.addSnapshots(write(snapshot, stack, request.start));
        }
        List<Task> longestWaits = tasks.stream()
                .filter(task -> task.waitedNanos(until) >= NOTICEABLE_WAIT_NANOS)
                .sorted(Comparator.comparingLong(task -> -task.waitedNanos(until)))
                .limit(EXPLAINED_WAITS)
                .collect(Collectors.toList());
        for (Task task : tasks) {
            if (task.submitted <= until && (task.submitted != 0 || task.start() <= until)) {
                fragment.addTasks(write(task, longestWaits.contains(task), until));
            }
        }
        CallLog calls = request.calls();
        if (calls != null) {
            addCalls(request, finished ? calls : calls.copyAt(until, request.taskList.callsOnThreads()), fragment);
        }
        if (finished && !watch.inTail && watch.skipped() > 0) {
            health.dropped(Drop.SNAPSHOTS, watch.skipped());
        }
        return fragment.setSkippedSnapshots(watch.skipped()).build();
    }

    private void addCalls(TrackedRequest request, CallLog calls, SlowFragment.Builder fragment) {
        for (CallSum sum : calls.sums()) {
            CallTotal.Builder total = sum.toProto();
            Origin origin = sum.origin();
            CallStack place = origin == null ? null : origin.read();
            StackFrame caller =
                    place == null ? tracker.endpoints().callerOf(request.name(), sum.name) : app.callerOf(place.frames);
            total.setStack(tree.add(place));
            fragment.addCallTotals(caller == null ? total : total.setCaller(caller));
        }
        fragment.setCallSpans(calls.spansFrom(request.start));
    }

    private SlowSnapshot write(Snapshot snapshot, int stack, long origin) {
        ThreadView view = snapshot.view;
        SlowSnapshot.Builder written = SlowSnapshot.newBuilder()
                .setTask(snapshot.task.id())
                .setOffset(view.time - origin)
                .setIntervalNanos(snapshot.intervalNanos)
                .setState(view.state.name())
                .setStack(stack)
                .setTruncated(stack != 0 && snapshot.stack != null && snapshot.stack.truncated)
                .setLockClass(snapshot.wait.lockClass)
                .setOwnerName(snapshot.wait.ownerName)
                .setOwnerStack(tree.add(snapshot.ownerStack))
                .addAllDeadlock(snapshot.deadlock);
        if (view.cpuNanos >= 0) {
            written.setCpuNanos(view.cpuNanos);
        }
        if (snapshot.runQueueNanos >= 0) {
            written.setRunQueueNanos(snapshot.runQueueNanos);
        }
        return written.build();
    }

    private SlowTask write(Task task, boolean explained, long until) {
        long origin = task.request.start;
        SlowTask.Builder written = SlowTask.newBuilder().setId(task.id());
        long start = task.start();
        if (start != 0 && start <= until) {
            Lane lane = task.lane();
            written.setStartOffset(start - origin)
                    .setThreadName(LockOwners.nameOf(task.threadName(), lane.threadId))
                    .setThreadId(lane.threadId)
                    .setVirtualThread(lane.virtual);
        }
        if (task.end() != 0 && task.end() <= until + (written.hasStartOffset() ? RETURN_NANOS : 0)) {
            written.setEndOffset(Math.min(until, task.end()) - origin);
        }
        if (task.submitted != 0) {
            written.setSubmittedOffset(task.submitted - origin).setPool(task.poolName());
        }
        if (explained && !task.poolName().isEmpty()) {
            List<Sighting> seen =
                    activity.between(task.poolName(), task.submitted, task.submitted + task.waitedNanos(until));
            written.addAllBusyWith(Sighting.commonest(seen, app, tree));
        }
        Place place = task.place();
        return written.setParent(task.parentId())
                .setTaskClass(place == null ? "" : Identity.clip(place.taskClass))
                .setSubmitStack(tree.add(task.submitStack(app)))
                .build();
    }
}
