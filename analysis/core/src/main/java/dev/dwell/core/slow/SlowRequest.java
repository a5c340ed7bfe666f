package dev.dwell.core.slow;

import dev.dwell.core.call.CallTotal;
import dev.dwell.core.profile.AppFrames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What was seen of one slow request, or of part of its life. Offsets are nanoseconds from its start.
 *
 * @param traceId empty if unknown, like {@code spanId}
 * @param labels the instance's labels and the request's own
 * @param tail whether it was under its threshold, and kept as one of its endpoint's outliers
 * @param status an HTTP status or a gRPC code; empty if it has none
 * @param tasksComplete whether the request was on no thread between its tasks
 */
public record SlowRequest(
        String id,
        String service,
        String instance,
        String name,
        String traceId,
        String spanId,
        Map<String, String> labels,
        long startNanos,
        long durationNanos,
        boolean finished,
        long thresholdNanos,
        boolean tail,
        String status,
        boolean failed,
        List<Task> tasks,
        List<Snapshot> snapshots,
        List<Pause> gcPauses,
        List<Call> calls,
        List<CallSpan> callSpans,
        boolean tasksComplete,
        int skippedSnapshots,
        AppFrames app) {
    /** The offset of something that has not happened, or is unknown. It is later than any real one. */
    public static final long NEVER = Long.MAX_VALUE;

    /**
     * One stay of the request on one thread.
     *
     * @param parent the task that handed it over, or 0
     * @param submitted when it began to wait in a queue; {@link #NEVER} if it waited in none
     * @param pool empty if unknown, like {@code taskClass}
     * @param busyWith what the pool's threads were seen doing while it waited
     */
    public record Task(
            int id,
            int parent,
            String thread,
            boolean virtual,
            long submitted,
            long start,
            long end,
            @Nullable CallPath submitStack,
            String pool,
            String taskClass,
            List<ThreadSample> busyWith) {
        /** Whether this is the request's own start, so that any wait before it was in the server's queue. */
        boolean isAdmission() {
            return id == 1 && parent == 0 && taskClass.isEmpty();
        }
    }

    /** One look at a task's thread. The two clocks are cumulative, and negative where they could not be read. */
    public record Snapshot(
            int task,
            long offset,
            long intervalNanos,
            String state,
            @Nullable CallPath stack,
            long cpuNanos,
            long runQueueNanos,
            String lockClass,
            String ownerName,
            @Nullable CallPath ownerStack,
            List<String> deadlock) {}

    public record Pause(long offset, long durationNanos) {}

    /** The request's calls of one kind and name, with the stack of one of them. */
    public record Call(CallTotal total, @Nullable CallPath stack) {}

    /**
     * When one call ran. Short ones may have no span.
     *
     * @param call an index into the request's calls
     * @param task the task whose thread was inside the call all along; 0 for an asynchronous call
     */
    public record CallSpan(int call, int task, long start, long end) {}

    /**
     * One request for each id among the fragments, in any order and with any repeats.
     *
     * @param found the application's packages as other batches give them, which may be more than a request's own
     */
    public static List<SlowRequest> merge(Collection<SlowRequest> fragments, AppFrames found) {
        Map<String, List<SlowRequest>> byId = new LinkedHashMap<>();
        for (SlowRequest fragment : fragments) {
            byId.computeIfAbsent(fragment.id, id -> new ArrayList<>()).add(fragment);
        }
        return byId.values().stream().map(own -> join(own, found)).toList();
    }

    private static SlowRequest join(List<SlowRequest> fragments, AppFrames found) {
        fragments.sort(Comparator.comparing(SlowRequest::finished).thenComparingLong(SlowRequest::durationNanos));
        Map<Integer, Task> tasks = new TreeMap<>();
        Set<Snapshot> snapshots =
                new TreeSet<>(Comparator.comparingLong(Snapshot::offset).thenComparingInt(Snapshot::task));
        Map<Long, Pause> pauses = new TreeMap<>();
        for (SlowRequest fragment : fragments) {
            fragment.tasks.forEach(task -> tasks.put(task.id, task));
            snapshots.addAll(fragment.snapshots);
            fragment.gcPauses.forEach(pause -> pauses.put(pause.offset, pause));
        }
        SlowRequest last = fragments.get(fragments.size() - 1);
        return new SlowRequest(
                last.id,
                last.service,
                last.instance,
                last.name,
                last.traceId,
                last.spanId,
                last.labels,
                last.startNanos,
                last.durationNanos,
                last.finished,
                last.thresholdNanos,
                last.tail,
                last.status,
                last.failed,
                List.copyOf(tasks.values()),
                List.copyOf(snapshots),
                List.copyOf(pauses.values()),
                last.calls,
                last.callSpans,
                last.tasksComplete,
                last.skippedSnapshots,
                fragments.stream().map(SlowRequest::app).reduce(found, AppFrames::plus));
    }
}
