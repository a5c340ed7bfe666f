package dev.dwell.agent.sample;

import dev.dwell.agent.request.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Tells what the carriers were running at the times of one batch's samples. */
final class Mounts {
    private final Map<Long, NavigableMap<Long, Mount>> byCarrierAndEnd = new HashMap<>();
    private final List<Task> unfinished = new ArrayList<>();

    Mounts(List<Mount> mounts) {
        for (Mount mount : mounts) {
            byCarrierAndEnd
                    .computeIfAbsent(mount.carrierId, id -> new TreeMap<>())
                    .putIfAbsent(mount.until, mount);
            if (mount.unfinished != null) {
                unfinished.add(mount.unfinished);
            }
        }
    }

    boolean hasCarriers() {
        return !byCarrierAndEnd.isEmpty();
    }

    /** Tasks that were sampled on a virtual thread, and went on after it left its carrier. */
    List<Task> unfinished() {
        return unfinished;
    }

    /** The virtual thread that a sampled thread was carrying, or else that thread itself. */
    long threadAt(long sampledId, long time) {
        Mount mount = at(sampledId, time);
        return mount == null || mount.threadId == Mount.NO_THREAD ? sampledId : mount.threadId;
    }

    /** Whether async-profiler's sample of a wait for a lock is true, and the only record of that wait. */
    boolean keepsLockSample(long sampledId, long start, long end) {
        Mount mount = at(sampledId, end);
        return mount == null ? !byCarrierAndEnd.containsKey(sampledId) : start >= mount.locksFrom;
    }

    private @Nullable Mount at(long carrierId, long time) {
        NavigableMap<Long, Mount> mounts = byCarrierAndEnd.get(carrierId);
        Map.Entry<Long, Mount> next = mounts == null ? null : mounts.ceilingEntry(time);
        return next == null || time < next.getValue().from ? null : next.getValue();
    }
}
