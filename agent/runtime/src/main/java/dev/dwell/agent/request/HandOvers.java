package dev.dwell.agent.request;

import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.agent.pool.Pool;
import dev.dwell.agent.stack.Origin;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Records work as this thread's request hands it over. */
public final class HandOvers {
    private static final int PLACE_BYTES = 16_000;

    /** When there are this many places, all are forgotten and found again. Past half, no turns are added. */
    private static final int MAX_PLACES = HeapShare.count(100, 1000, PLACE_BYTES);

    /** With fewer, one request could forget its own places. */
    private static final int FEWEST_PLACES = 32;

    private final RequestTracker tracker;
    private final Map<String, Place> byEndpoint = new ConcurrentHashMap<>();

    /** For all places together. A deep stack counts as several. */
    private final RateLimit placeStacks = new RateLimit(5_000_000_000L / MAX_PLACES, MAX_PLACES / 2);

    private final AtomicInteger places = new AtomicInteger();

    HandOvers(RequestTracker tracker) {
        this.tracker = tracker;
    }

    long heldBytes() {
        return (long) places.get() * PLACE_BYTES;
    }

    private int maxPlaces() {
        return Math.max(FEWEST_PLACES, tracker.budgets.scale(MAX_PLACES));
    }

    /** The task that work would be handed over from; null outside a request, and inside another hand-over. */
    public @Nullable Task giver() {
        Task task = tracker.currentTask();
        return task == null || task.handingOver ? null : task;
    }

    /**
     * Records work that goes into a queue. Null if its request is long over.
     *
     * @param delayNanos how long it is meant to wait, which is no time in the queue
     */
    public @Nullable HandedWork queue(Task giver, String taskClass, @Nullable Pool pool, long delayNanos) {
        long now = Ticker.now();
        // A timer that sets itself again must not carry its first request on.
        if (delayNanos > 0 ? giver.request.end() != 0 : giver.request.isLongOver(now)) {
            return null;
        }
        Task task = new Task(giver.request, now + Math.min(delayNanos, Long.MAX_VALUE / 2));
        task.pool = pool;
        HandedWork wrapped = giver.wrapped;
        if (wrapped != null) {
            giver.wrapped = wrapped.earlier;
            wrapped.earlier = null;
            if (!wrapped.isSpent()) {
                wrapped.hooked = task;
                wrapped.queued.withdrawn = true;
            }
        }
        task.place = placeOf(giver, taskClass);
        task.origin = originAt(giver, task.place, now);
        return link(giver, task);
    }

    /** Null if its request is long over. */
    public @Nullable Callback callback(Task giver, String taskClass) {
        long now = Ticker.now();
        if (giver.request.isLongOver(now)) {
            return null;
        }
        giver.handedOn = true;
        Place place = placeOf(giver, taskClass);
        Origin origin = originAt(giver, place, now);
        tracker.looseOrigins.add(origin);
        return new Callback(giver.request, giver.id, place, origin);
    }

    /** For {@code Dwell.wrap}, which does not tell the task's class. Its stack is taken as often as a thread may. */
    HandedWork wrap(Task giver) {
        long now = Ticker.now();
        Task task = new Task(giver.request, now);
        task.origin = giver.request.end() == 0 ? ownOrigin(giver, now) : null;
        HandedWork work = link(giver, task);
        if (task.id != 0) {
            work.earlier = giver.wrapped;
            giver.wrapped = work;
        }
        return work;
    }

    /** Until it is read, a stack trace keeps its classes and their loaders alive. For the profiler's thread. */
    public void readStacks(AppCode app) {
        byEndpoint.values().forEach(root -> root.readStacks(app));
    }

    private static HandedWork link(Task giver, Task task) {
        task.parentId = giver.id;
        giver.handedOn = true;
        giver.request.link(task);
        return new HandedWork(task);
    }

    private Place placeOf(Task giver, String taskClass) {
        Place from = giver.place == null ? rootOf(giver.request) : giver.place;
        Place repeated = from.repeatedBy(taskClass);
        if (repeated != null) {
            return repeated;
        }
        boolean room = places.get() < maxPlaces() / 2;
        Place place = from.child(taskClass, places).turnAfter(giver.placesUsed, room, places);
        giver.placesUsed |= place.bit;
        return place;
    }

    private Place rootOf(TrackedRequest request) {
        Place root = request.root;
        if (root == null) {
            if (places.get() >= maxPlaces()) {
                places.set(0);
                byEndpoint.clear();
            }
            String name = request.name();
            root = byEndpoint.get(name);
            if (root == null) {
                root = new Place(null, "", 1, places);
                byEndpoint.put(name, root);
            }
            request.root = root;
        }
        return root;
    }

    /** A repeated hop keeps the stack of its first time. */
    private @Nullable Origin originAt(Task giver, Place place, long now) {
        if (giver.place != null && place.parent != giver.place) {
            return null;
        }
        if (place.wantsStack(now) && giver.lane().mayCaptureStack(now) && placeStacks.allows(now)) {
            Origin origin = new Place.SharedOrigin();
            placeStacks.charge(Math.max(0, origin.bytes() / Origin.USUAL_BYTES - 1));
            place.add(origin, now);
            return origin;
        }
        boolean wanted = place.isAmbiguous() && giver.request.notesOrigins(now);
        return wanted ? ownOrigin(giver, now) : null;
    }

    /** Charges the thread and the heap for a stack trace that only this request will hold. */
    private @Nullable Origin ownOrigin(Task giver, long now) {
        return giver.lane().mayCaptureStack(now) ? tracker.origins.take() : null;
    }
}
