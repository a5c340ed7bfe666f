package dev.dwell.agent.sample;

import dev.dwell.agent.health.Drop;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Task;
import dev.dwell.agent.request.UnmountedTasks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The threads that carry virtual threads, and their sampled mounts since the last batch. */
public final class Carriers {
    private static final int MAX_MOUNTS = 1 << 15;

    final AsyncLibrary library;

    /** By the low bits of the thread's id. It is asked twice a mount, and touches less memory than a thread local. */
    private final @Nullable Carrier[] recent = new Carrier[256];

    private final Map<Thread, Carrier> byThread = new ConcurrentHashMap<>();
    private final Queue<Mount> logged = new ConcurrentLinkedQueue<>();
    private final AtomicInteger count = new AtomicInteger();
    private final UnmountedTasks tasks;
    private final Health health;
    private List<Mount> ofNextBatch = List.of();

    public Carriers(AsyncLibrary library, RequestTracker tracker, Internals internals, Health health) {
        this.library = library;
        this.tasks = new UnmountedTasks(tracker, internals);
        this.health = health;
    }

    /** For a carrier on which no thread is mounted. */
    public Carrier current() {
        Thread thread = Thread.currentThread();
        int slot = (int) thread.getId() & (recent.length - 1);
        Carrier carrier = recent[slot];
        if (carrier == null || carrier.thread != thread) {
            carrier = byThread.get(thread);
            if (carrier == null) {
                carrier = new Carrier(this);
                byThread.put(thread, carrier);
            }
            recent[slot] = carrier;
        }
        return carrier;
    }

    /** For a pinned virtual thread that is about to park its carrier. Null if it was mounted before the hook was woven. */
    public @Nullable Carrier parking(@Nullable Thread carrierThread) {
        Carrier carrier = carrierThread == null ? null : byThread.get(carrierThread);
        if (carrier != null) {
            carrier.parking();
        }
        return carrier;
    }

    /** The virtual thread that a thread carries, or else that thread itself. */
    public Thread runningOn(Thread thread) {
        Carrier carrier = byThread.get(thread);
        Thread mounted = carrier == null ? null : carrier.mounted;
        return mounted == null ? thread : mounted;
    }

    /** For the carrier that the thread has just left. */
    public @Nullable Task taskOf(Thread unmounted) throws ReflectiveOperationException {
        return tasks.of(unmounted);
    }

    /** For when the hook has failed, so that a carrier's last mount is not taken to go on for ever. */
    public void forget() {
        byThread.clear();
    }

    void add(Mount mount) {
        if (count.get() < MAX_MOUNTS) {
            count.incrementAndGet();
            logged.add(mount);
        } else {
            health.dropped(Drop.SCOPES, 1);
        }
    }

    boolean isHalfFull() {
        return count.get() > MAX_MOUNTS / 2;
    }

    /** Call it once async-profiler's run has stopped. Mounts that ended after {@code until} are kept for the next run too. */
    Mounts drain(long until) {
        List<Mount> present = new ArrayList<>();
        byThread.values().forEach(carrier -> present.add(carrier.present()));
        byThread.keySet().removeIf(thread -> !thread.isAlive());
        List<Mount> mounts = new ArrayList<>(ofNextBatch);
        for (Mount mount = logged.poll(); mount != null; mount = logged.poll()) {
            count.decrementAndGet();
            mounts.add(mount);
        }
        ofNextBatch = new ArrayList<>(mounts);
        ofNextBatch.removeIf(mount -> mount.until <= until);
        mounts.addAll(present);
        return new Mounts(mounts);
    }
}
