package dev.dwell.agent.slow;

import dev.dwell.agent.config.Identity;
import dev.dwell.agent.jvm.Internals;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Follows threads to the holders of the locks that they wait for. None of this needs a safepoint. */
final class LockOwners {
    private static final int MAX_CHAIN = 64;

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final @Nullable Method exclusiveOwner;

    LockOwners(Internals internals) {
        exclusiveOwner = exclusiveOwner(internals);
    }

    /** The thread may be null where only its id is known. */
    LockWait waitOf(long id, @Nullable Thread thread) {
        // The thread bean knows nothing of virtual threads, whether they wait or hold; a synchronizer does.
        Object blocker = thread == null ? null : LockSupport.getBlocker(thread);
        if (thread != null && blocker != null) {
            Thread owner = ownerOf(blocker);
            if (owner != null) {
                return new LockWait(
                        blocker.getClass().getName(),
                        owner.getId(),
                        nameOf(owner.getName(), owner.getId()),
                        owner,
                        thread.getState() == Thread.State.WAITING);
            }
        }
        ThreadInfo info = threads.getThreadInfo(id, 0);
        if (info == null || info.getLockInfo() == null) {
            return blocker == null
                    ? LockWait.NONE
                    : new LockWait(blocker.getClass().getName(), -1, "", null, false);
        }
        String lockClass = info.getLockInfo().getClassName();
        boolean blocked = info.getThreadState() == Thread.State.BLOCKED;
        // In Object.wait the monitor's holder is not what the thread waits for.
        if (info.getLockOwnerId() <= 0 || !(blocked || lockClass.startsWith("java.util.concurrent."))) {
            return new LockWait(lockClass, -1, "", null, false);
        }
        return new LockWait(
                lockClass,
                info.getLockOwnerId(),
                nameOf(info.getLockOwnerName(), info.getLockOwnerId()),
                null,
                info.getThreadState() != Thread.State.TIMED_WAITING);
    }

    /** The cycle that a wait leads into; empty for none. The links are read one by one, so two readings must agree. */
    List<String> deadlock(LockWait wait) {
        Map<Long, String> cycle = cycle(wait);
        return !cycle.isEmpty() && cycle.equals(cycle(wait)) ? List.copyOf(cycle.values()) : List.of();
    }

    static String nameOf(@Nullable String threadName, long threadId) {
        return threadName == null || threadName.isEmpty() ? "virtual-" + threadId : Identity.clip(threadName);
    }

    private Map<Long, String> cycle(LockWait first) {
        Map<Long, String> chain = new LinkedHashMap<>();
        LockWait wait = first;
        while (wait.endless && wait.ownerId > 0 && chain.size() < MAX_CHAIN) {
            if (chain.putIfAbsent(wait.ownerId, wait.ownerName) != null) {
                Iterator<Long> leadIn = chain.keySet().iterator();
                while (leadIn.next() != wait.ownerId) {
                    leadIn.remove();
                }
                return chain.size() > 1 ? chain : Map.of();
            }
            wait = waitOf(wait.ownerId, wait.owner);
        }
        return Map.of();
    }

    private @Nullable Thread ownerOf(Object blocker) {
        try {
            return exclusiveOwner != null && blocker instanceof AbstractOwnableSynchronizer
                    ? (Thread) exclusiveOwner.invoke(blocker)
                    : null;
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    private static @Nullable Method exclusiveOwner(Internals internals) {
        try {
            Method method = internals
                    .open(AbstractOwnableSynchronizer.class.getName())
                    .getDeclaredMethod("getExclusiveOwnerThread");
            method.setAccessible(true);
            return method;
        } catch (ReflectiveOperationException | RuntimeException e) {
            return null;
        }
    }
}
