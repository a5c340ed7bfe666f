package dev.dwell.agent.slow;

import dev.dwell.agent.jvm.Daemons;
import dev.dwell.agent.lock.LockTimer;
import dev.dwell.agent.lock.TimedWait;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.request.TrackedRequest;
import dev.dwell.agent.sample.Carriers;
import dev.dwell.agent.stack.CallStack;
import dev.dwell.agent.stack.StackTreeWriter;
import dev.dwell.protocol.v1.UnsampledWait;
import dev.dwell.protocol.v1.UnsampledWaits;
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Times the waits for locks that async-profiler leaves out: those that do not begin and end in one of its runs, so the
 * longest above all. A wait counts from the first look that finds it to the last. For one thread.
 */
public final class LongLockWaits {
    private static final int MAX_WAITS = 4096;
    private static final int STACKS_AT_ONCE = 16;

    /** With many threads, looks are spaced so that they take this fraction of a CPU. */
    private static final int TIME_PER_COST = 500;

    private static final long LONGEST_GAP_NANOS = 1_000_000_000;

    private final ThreadMXBean bean = ManagementFactory.getThreadMXBean();
    private final StackReader stacks;
    private final PauseBudget budget;
    private final RequestTracker tracker;
    private final Carriers carriers;
    private final LockTimer timer;
    private final TimedWaitWriter timed;
    private final List<Wait> ended = new ArrayList<>();
    private Map<Long, Wait> waits = new HashMap<>();
    private Thread[] threads = new Thread[64];
    private long nextLook;

    LongLockWaits(StackReader stacks, PauseBudget budget, RequestTracker tracker, LockTimer timer, Carriers carriers) {
        this.carriers = carriers;
        this.timer = timer;
        this.timed = new TimedWaitWriter(timer, stacks, budget);
        this.budget = budget.forLockWaits();
        this.stacks = stacks;
        this.tracker = tracker;
    }

    public void lookIfDue(long lastBreak) {
        if (Ticker.now() >= nextLook) {
            look(lastBreak);
        }
    }

    /**
     * A wait is known to be left out once it was found both before and after a break.
     *
     * @param lastBreak when async-profiler last started or stopped
     */
    public void look(long lastBreak) {
        timer.setOn(true);
        long cpuBefore = bean.getCurrentThreadCpuTime();
        List<Thread> waiting = waitingThreads();
        long now = Ticker.now();
        Map<Long, Wait> present = new HashMap<>();
        for (Thread thread : waiting) {
            ThreadInfo info = bean.getThreadInfo(thread.getId(), 0);
            LockInfo lock = info == null ? null : info.getLockInfo();
            // The bean shows a carrier as waiting for its virtual thread, whatever that is pinned in.
            Thread running = carriers.runningOn(thread);
            boolean pinned = !running.equals(thread) && thread.getState() == Thread.State.BLOCKED;
            if (info == null || lock == null || !(pinned || isLock(info.getThreadState(), lock.getClassName()))) {
                continue;
            }
            Wait wait = waits.get(thread.getId());
            if (wait == null || wait.number != numberOf(info)) {
                wait = pinned
                        ? new Wait(running, info, "", true, now)
                        : new Wait(
                                thread, info, lock.getClassName(), info.getThreadState() == Thread.State.BLOCKED, now);
            }
            wait.lastSeen = now;
            wait.unsampled |= wait.from < lastBreak;
            present.put(thread.getId(), wait);
        }
        waits.forEach((id, wait) -> {
            if (wait.unsampled && !wait.equals(present.get(id)) && ended.size() < MAX_WAITS) {
                ended.add(wait);
            }
        });
        waits = present;
        nextLook = now + Math.min(LONGEST_GAP_NANOS, (bean.getCurrentThreadCpuTime() - cpuBefore) * TIME_PER_COST);
        describe(wait -> wait.unsampled);
    }

    /** Reads the stacks of the waits that two looks have found. After the break, one could end before its stack is read. */
    public void expectBreak() {
        describe(wait -> wait.from < wait.lastSeen);
    }

    /** Whether the last look found a wait at least this long that async-profiler still has to report. */
    public boolean hasLongWait(long nanos) {
        for (Wait wait : waits.values()) {
            if (!wait.unsampled && wait.lastSeen - wait.from >= nanos) {
                return true;
            }
        }
        return false;
    }

    /** For when async-profiler does not record locks. */
    public void forget() {
        waits.clear();
        timer.setOn(false);
    }

    /** What was seen since the last call, and what hooks timed. */
    public UnsampledWaits drain(long start, long end) {
        UnsampledWaits.Builder all = UnsampledWaits.newBuilder();
        StackTreeWriter tree = new StackTreeWriter(tracker.budgets);
        ended.addAll(waits.values());
        for (Wait wait : ended) {
            long from = Math.max(start, wait.from);
            if (wait.unsampled && wait.lastSeen > from) {
                UnsampledWait.Builder part = UnsampledWait.newBuilder()
                        .setThread(TimedWaitWriter.nameOf(wait.thread))
                        .setLockClass(wait.lockClass)
                        .setMonitor(wait.monitor)
                        .setStack(tree.add(wait.stack))
                        .setOffsetNanos(from - start)
                        .setDurationNanos(wait.lastSeen - from);
                all.addWaits(wait.request == null ? part : part.setRequest(wait.request.describe()));
                wait.from = wait.lastSeen;
            }
        }
        ended.clear();
        timed.write(start, end, tree, all);
        return all.setStacks(tree.build()).build();
    }

    /** Reads only fields of each thread, since it runs several times a second. */
    private List<Thread> waitingThreads() {
        ThreadGroup root = Daemons.rootGroup();
        int count = root.enumerate(threads);
        while (count == threads.length) {
            threads = new Thread[2 * count];
            count = root.enumerate(threads);
        }
        List<Thread> waiting = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Object blocker = LockSupport.getBlocker(threads[i]);
            if (waiting.size() < MAX_WAITS
                    && isLock(
                            threads[i].getState(),
                            blocker == null ? "" : blocker.getClass().getName())) {
                waiting.add(threads[i]);
            }
        }
        Arrays.fill(threads, 0, count, Thread.currentThread()); // So as to keep no ended thread alive.
        return waiting;
    }

    /** As async-profiler has it. */
    private static boolean isLock(Thread.State state, String lockClass) {
        return state == Thread.State.BLOCKED || TimedWait.isSampledLock(lockClass);
    }

    /** It changes whenever the thread begins another wait. */
    private static long numberOf(ThreadInfo info) {
        return info.getBlockedCount() + info.getWaitedCount();
    }

    /** As many as the budget allows, since a wait without a stack cannot be told from a wait for work. */
    private void describe(Predicate<Wait> which) {
        int read;
        do {
            read = describeSome(which);
        } while (read == STACKS_AT_ONCE);
    }

    private int describeSome(Predicate<Wait> which) {
        Map<Long, @Nullable Thread> wanted = new HashMap<>();
        waits.forEach((id, wait) -> {
            if (which.test(wait) && !wait.isRead && wanted.size() < STACKS_AT_ONCE) {
                wanted.put(wait.thread.getId(), wait.thread);
                wait.request = tracker.requestOn(wait.thread);
            }
        });
        Map<Long, ThreadView> views = stacks.read(wanted, budget, true);
        waits.forEach((id, wait) -> {
            ThreadView view = views.get(wait.thread.getId());
            if (view != null) {
                ThreadInfo after = bean.getThreadInfo(id, 0);
                wait.isRead = true;
                if (after != null && after.getLockInfo() != null && numberOf(after) == wait.number) {
                    wait.stack = view.stack;
                }
            }
        });
        return views.size();
    }

    private static final class Wait {
        final Thread thread;
        final long number;
        final String lockClass;
        final boolean monitor;

        /** The start of the part that no batch has yet. */
        long from;

        long lastSeen;
        boolean unsampled;

        /** Its stack stays unknown if it had ended by then. */
        boolean isRead;

        @Nullable
        CallStack stack;

        @Nullable
        TrackedRequest request;

        Wait(Thread thread, ThreadInfo info, String lockClass, boolean monitor, long now) {
            this.thread = thread;
            this.number = numberOf(info);
            this.lockClass = lockClass;
            this.monitor = monitor;
            this.from = now;
        }
    }
}
