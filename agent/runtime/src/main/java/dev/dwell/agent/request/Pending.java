package dev.dwell.agent.request;

import dev.dwell.agent.pool.Pool;
import dev.dwell.api.internal.Handover;

/** Work of a request that a hook keeps until some thread runs it. */
public interface Pending extends Handover {
    /** For work that its pool refused or gave back, and so no longer waits. */
    void withdraw();

    /** Whether forgetting it loses little. */
    boolean isSpent();

    /** Lets go of a request that it can no longer be part of. The object that it waits on may last for good. */
    default void forgetIfLongOver(long now) {}

    /** False if it is in another pool's queue. */
    default boolean mayBeIn(Pool pool) {
        return true;
    }
}
