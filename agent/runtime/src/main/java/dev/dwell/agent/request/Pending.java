package dev.dwell.agent.request;

import dev.dwell.agent.pool.Pool;
import dev.dwell.api.internal.Handover;

/** Work of a request that a hook keeps until some thread runs it. */
public interface Pending extends Handover, RequestHolder {
    /** For work that its pool refused or gave back, and so no longer waits. */
    void withdraw();

    /** Whether forgetting it loses little. */
    boolean isSpent();

    /** False if it is in another pool's queue. */
    default boolean mayBeIn(Pool pool) {
        return true;
    }
}
