package dev.dwell.agent.slow;

import org.jspecify.annotations.Nullable;

/** What a thread waits for, and who holds it. */
final class LockWait {
    static final LockWait NONE = new LockWait("", -1, "", null, false);

    final String lockClass;

    /** -1 if nobody holds it, or that is unknown. */
    final long ownerId;

    final String ownerName;
    final @Nullable Thread owner;

    /** Whether the wait has no time-out, and so can be part of a deadlock. */
    final boolean endless;

    LockWait(String lockClass, long ownerId, String ownerName, @Nullable Thread owner, boolean endless) {
        this.lockClass = lockClass;
        this.ownerId = ownerId;
        this.ownerName = ownerName;
        this.owner = owner;
        this.endless = endless;
    }
}
