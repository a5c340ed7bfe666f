package dev.dwell.agent.batch;

/** One source of a batch's data. Only the profiler's thread calls it. */
public interface BatchPart {
    /** Called several times a second. Returns whether the interval should end early. */
    default boolean tick() {
        return false;
    }

    /** Adds what it has gathered since the last call. */
    void addTo(BatchDraft draft);
}
