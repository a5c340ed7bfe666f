package dev.dwell.agent.sample;

import dev.dwell.agent.health.Health;
import dev.dwell.agent.memory.GcLog;
import dev.dwell.protocol.v1.AgentStatus;
import org.jspecify.annotations.Nullable;

/** Says how far the sampled objects that are still on the heap can be trusted. */
final class LiveObjects {
    private LiveObjects() {}

    /** Settles which objects have shown that they stay alive. False if none can have. */
    static boolean judgeSurvival(Recorded objects, GcLog.State state, AgentStatus.Builder status) {
        boolean walked = objects.types.contains(Types.HEAP_PATHS);
        boolean confirmed = state.lastOldStart > objects.sampledFrom + (objects.writtenAt - objects.sampledFrom) / 2;
        if (!walked && state.lastStart <= objects.sampledFrom) {
            return false;
        }
        objects.countUntil(walked ? objects.writtenAt : confirmed ? state.lastOldStart : state.lastStart);
        if (!walked && !confirmed) {
            status.addNotes(
                    Health.note(
                            "heap-unconfirmed",
                            Types.HEAP,
                            "The old generation has not been collected since most of these objects were allocated, so some may be garbage."));
        }
        return true;
    }

    static void notePaths(@Nullable OldObjects objects, AgentStatus.Builder status) {
        if (objects != null && objects.written.contains(Types.HEAP_PATHS)) {
            status.addNotes(Health.note(
                    "paths-found",
                    "",
                    "Finding what holds the objects paused the JVM for at most "
                            + Math.max(1, objects.walkNanos / 1_000_000) + " ms."));
        }
    }
}
