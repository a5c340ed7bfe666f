package dev.dwell.agent.sample;

import dev.dwell.agent.health.Health;
import dev.dwell.protocol.v1.AgentStatus;

/** Says what a recording lacks about virtual threads. */
final class VirtualThreadNotes {
    private VirtualThreadNotes() {}

    /** For a JVM that runs virtual threads. {@code followed} is whether the hook on them is at work. */
    static void add(Recorded recorded, boolean followed, AgentStatus.Builder status) {
        for (String type : recorded.types) {
            if (!followed && !recorded.seesVirtualThreads) {
                status.addNotes(Health.note(
                        "virtual-threads-unattributed",
                        type,
                        "The hook virtual-threads is off, so " + type
                                + " samples on virtual threads are tied to no request"));
            }
            if (type.equals(Types.LOCK) && (!followed || recorded.seesVirtualThreads)) {
                status.addNotes(Health.note(
                        "virtual-threads-locks-missed",
                        type,
                        "Virtual threads' waits for locks are missing or mistimed unless the thread was pinned;"
                                + " timing them takes async-profiler and the hook virtual-threads"));
            }
            if (!recorded.seesVirtualThreads && !type.equals(Types.ALLOC) && !type.equals(Types.LOCK)) {
                status.addNotes(Health.note(
                        "virtual-threads-cut-stacks",
                        type,
                        "async-profiler sees only the frames that a virtual thread has used since it last resumed, so"
                                + " its callers' totals are too low; self time and requests' totals hold"));
            }
            if (type.equals(Types.WALL)) {
                status.addNotes(Health.note(
                        "virtual-threads-unmounted",
                        type,
                        "Wall samples see a virtual thread only while it is on a carrier, so its waits are missing;"
                                + " see the lock profile and slow requests"));
            }
        }
    }
}
