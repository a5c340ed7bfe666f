package dev.dwell.core.slow;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.FrameNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Splits a request's {@link Part#QUEUED} time by pool and task, so that the figures sum to that part. */
final class Queues {
    private static final int MAX_WORKS = 5;
    private static final String LAMBDA = "$$Lambda";

    private record Queue(@Nullable String pool, @Nullable String task) {}

    private record Place(@Nullable String frame, @Nullable String request) {}

    private Queues() {}

    /** The longest first. */
    static List<QueueWait> of(SlowRequest request, List<TimeSlice> segments, AppFrames app) {
        Map<Queue, Map<SlowRequest.Task, Long>> waits = new LinkedHashMap<>();
        for (TimeSlice segment : segments) {
            SlowRequest.Task task = segment.queued();
            if (task != null) {
                waits.computeIfAbsent(
                                new Queue(orNull(task.pool()), task.isAdmission() ? request.name() : nameOf(task)),
                                first -> new IdentityHashMap<>())
                        .merge(task, segment.nanos(), Long::sum);
            }
        }
        List<QueueWait> queues = new ArrayList<>();
        waits.forEach((queue, tasks) -> queues.add(new QueueWait(
                queue.pool,
                queue.task,
                tasks.values().stream().mapToLong(Long::longValue).sum() / 1e6,
                busyWith(tasks, app))));
        queues.sort(Comparator.comparingDouble(queue -> -queue.waitedMs()));
        return queues;
    }

    private static @Nullable String nameOf(SlowRequest.Task task) {
        String name = FrameNames.className(task.taskClass());
        int lambda = name.indexOf(LAMBDA);
        return lambda > 0 ? "a lambda of " + name.substring(0, lambda) : orNull(name);
    }

    /** What was seen during each task's wait counts in proportion to that wait. */
    private static List<QueueWait.Work> busyWith(Map<SlowRequest.Task, Long> waits, AppFrames app) {
        Map<Place, Long> nanos = new LinkedHashMap<>();
        waits.forEach((task, waited) -> {
            long seen = task.busyWith().stream().mapToLong(ThreadSample::count).sum();
            for (ThreadSample sample : task.busyWith()) {
                CallPath.Site site = sample.place(app);
                nanos.merge(
                        new Place(site == null ? null : site.nameAndLine(), orNull(sample.request())),
                        Math.round((double) waited * sample.count() / seen),
                        Long::sum);
            }
        });
        nanos.remove(new Place(null, null));
        double all =
                Math.max(1, nanos.values().stream().mapToLong(Long::longValue).sum());
        return nanos.entrySet().stream()
                .map(place -> new QueueWait.Work(place.getKey().frame, place.getKey().request, place.getValue() / all))
                .sorted(Comparator.comparingDouble((QueueWait.Work work) -> -work.share())
                        .thenComparing(QueueWait.Work::inWords))
                .limit(MAX_WORKS)
                .toList();
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
