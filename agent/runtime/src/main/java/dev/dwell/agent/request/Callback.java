package dev.dwell.agent.request;

import dev.dwell.agent.pool.Pool;
import dev.dwell.agent.stack.Origin;
import dev.dwell.api.Scope;
import org.jspecify.annotations.Nullable;

/** Code that a request left to be run when something else happens, such as a stage of a future. It waits in no queue. */
public final class Callback implements Pending {
    private final TrackedRequest request;
    private final int parentId;
    private final Place place;
    private final @Nullable Origin origin;

    Callback(TrackedRequest request, int parentId, Place place, @Nullable Origin origin) {
        this.request = request;
        this.parentId = parentId;
        this.place = place;
        this.origin = origin;
    }

    @Override
    public Scope attach() {
        Lane lane = request.tracker.lane();
        Task current = lane.current();
        if (current != null && current.request == request) {
            return TrackedRequest.ALREADY_ATTACHED;
        }
        long now = Ticker.now();
        if (request.isLongOver(now)) {
            return TrackedRequest.ALREADY_ATTACHED;
        }
        Task task = newTask(0);
        task.begin(lane, now);
        request.link(task);
        return task;
    }

    /** For one that is now put into a pool's queue, by whichever thread. Null if its request is long over. */
    public @Nullable HandedWork queue(Pool pool) {
        long now = Ticker.now();
        if (request.isLongOver(now)) {
            return null;
        }
        Task task = newTask(now);
        task.pool = pool;
        request.link(task);
        return new HandedWork(task);
    }

    private Task newTask(long submitted) {
        Task task = new Task(request, submitted);
        task.parentId = parentId;
        task.place = place;
        task.origin = origin;
        return task;
    }

    @Override
    public void withdraw() {}

    @Override
    public boolean isSpent() {
        return request.end() != 0;
    }

    @Override
    public boolean isLongOver(long now) {
        return request.isLongOver(now);
    }
}
