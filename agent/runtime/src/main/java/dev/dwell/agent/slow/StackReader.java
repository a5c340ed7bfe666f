package dev.dwell.agent.slow;

import dev.dwell.agent.health.Timing;
import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.jvm.HeapShare;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.stack.CallStack;
import dev.dwell.agent.stack.SharedFrames;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Reads other threads' stacks in the cheapest way that this JVM has, and charges the pause budget for it. */
final class StackReader {
    private static final long FORGET_AFTER_NANOS = 15_000_000_000L;
    private static final long MAX_REMEMBERED_BYTES = HeapShare.atMost(16 << 20);

    /** A handshake holds up one thread and not all, so it is charged at this fraction of its cost. */
    private static final int HANDSHAKE_DISCOUNT = 5;

    /** One pause reads at most {@link CallStack#MAX_DEPTH} frames: of one deep thread, or this many of several. */
    private static final int USUAL_DEPTH = 512;

    private static final int THREADS_PER_PAUSE = CallStack.MAX_DEPTH / USUAL_DEPTH;

    /** What a pause is charged for each frame that it may read, until its real length is known. */
    private static final long NANOS_PER_FRAME = 3000;

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final boolean hasHandshakes = Runtime.version().feature() >= 21;
    private final Map<Long, ThreadView> lastSeen = new ConcurrentHashMap<>();
    private final AtomicLong rememberedBytes = new AtomicLong();
    private final HeapBudgets budgets;
    private final SafepointClock safepoints;
    private final Timing latency;

    StackReader(SafepointClock safepoints, HeapBudgets budgets, Timing latency) {
        this.budgets = budgets;
        budgets.add(rememberedBytes::get);
        this.safepoints = safepoints;
        this.latency = latency;
    }

    /** A thread whose CPU clock has not moved is where it was, which costs nothing to know. Null if it has moved. */
    @Nullable
    ThreadView unchanged(long threadId) {
        ThreadView last = lastSeen.get(threadId);
        if (last == null || last.cpuNanos < 0 || last.cpuNanos != cpuNanos(threadId)) {
            return null;
        }
        return remember(threadId, new ThreadView(last.stack, last.state, last.cpuNanos, Ticker.now()));
    }

    /** Reads what the budget allows. A thread may be null where only its id is known. */
    Map<Long, ThreadView> read(Map<Long, @Nullable Thread> wanted, PauseBudget budget, boolean likelySlow) {
        Map<Long, ThreadView> views = new HashMap<>();
        List<Long> usual = new ArrayList<>();
        List<Long> deep = new ArrayList<>();
        wanted.forEach((id, thread) -> {
            ThreadView view = unchanged(id);
            ThreadView last = lastSeen.get(id);
            boolean isDeep = last != null
                    && last.stack != null
                    && last.stack.frames.length >= (hasHandshakes ? CallStack.TRACE_DEPTH : USUAL_DEPTH);
            if (view == null && !isDeep && thread != null && hasHandshakes && budget.allows(likelySlow)) {
                view = byHandshake(id, thread, budget);
                isDeep = view == null;
            }
            if (view == null) {
                (isDeep ? deep : usual).add(id);
            } else {
                views.put(id, view);
            }
        });
        for (int from = 0; from < usual.size(); from += THREADS_PER_PAUSE) {
            List<Long> some = usual.subList(from, Math.min(usual.size(), from + THREADS_PER_PAUSE));
            deep.addAll(readAtSafepoint(some, USUAL_DEPTH, budget, likelySlow, views));
        }
        for (Long id : deep) {
            readAtSafepoint(List.of(id), CallStack.MAX_DEPTH, budget, likelySlow, views);
        }
        return views;
    }

    /** All but the stack, which costs no pause. */
    ThreadView withoutStack(Thread thread) {
        return new ThreadView(null, thread.getState(), cpuNanos(thread.getId()), Ticker.now());
    }

    /** Whether a thread in this state can have these frames. */
    static boolean fits(Thread.State state, StackTraceElement[] frames) {
        return isWaiting(state) == (frames.length > 0 && isWait(frames[0]));
    }

    static CallStack stackOf(StackTraceElement[] frames, boolean truncated) {
        return new CallStack(frames, truncated, SharedFrames::of);
    }

    void forgetOld(long now) {
        lastSeen.values().removeIf(view -> now - view.time > FORGET_AFTER_NANOS);
        rememberedBytes.set(
                lastSeen.values().stream().mapToLong(StackReader::bytesOf).sum());
    }

    /** Null for a platform thread that is deeper than a handshake can show. */
    private @Nullable ThreadView byHandshake(long id, Thread thread, PauseBudget budget) {
        long cpu = cpuNanos(id);
        long start = Ticker.now();
        long ownCpu = cpuNanos(Thread.currentThread().getId());
        Thread.State before = thread.getState();
        StackTraceElement[] frames = thread.getStackTrace();
        Thread.State after = thread.getState();
        long end = Ticker.now();
        budget.charge(
                (ownCpu < 0 ? end - start : cpuNanos(Thread.currentThread().getId()) - ownCpu) / HANDSHAKE_DISCOUNT);
        latency.add(end - start);
        boolean cut = frames.length >= CallStack.TRACE_DEPTH;
        if (cut && cpu >= 0) {
            return null;
        }
        // The state is not read together with the stack. If it changed meanwhile, take the one that fits the leaf.
        Thread.State state = fits(after, frames) ? after : before;
        return remember(id, new ThreadView(stackOf(frames, cut), state, cpu, end));
    }

    /** Returns the threads that have more frames to read. The list must not be empty: JDK-8074368. */
    private List<Long> readAtSafepoint(
            List<Long> some, int depth, PauseBudget budget, boolean likelySlow, Map<Long, ThreadView> views) {
        long reserved = NANOS_PER_FRAME * depth * some.size();
        if (!budget.reserve(reserved, likelySlow)) {
            return List.of();
        }
        long[] ids = some.stream().mapToLong(Long::longValue).toArray();
        long[] cpu = Arrays.stream(ids).map(this::cpuNanos).toArray();
        SafepointClock.Reading before = safepoints.read();
        long start = Ticker.now();
        ThreadInfo[] infos = threads.getThreadInfo(ids, depth);
        long end = Ticker.now();
        budget.charge(safepoints.pauseBetween(before, safepoints.read(), end - start, reserved) - reserved);
        latency.add(end - start);
        List<Long> deeper = new ArrayList<>();
        for (int i = 0; i < ids.length; i++) {
            if (infos[i] != null) {
                StackTraceElement[] frames = infos[i].getStackTrace();
                CallStack stack = stackOf(frames, frames.length >= depth);
                ThreadView view = new ThreadView(stack, infos[i].getThreadState(), cpu[i], end);
                views.put(ids[i], view);
                if (stack.truncated && depth < CallStack.MAX_DEPTH) {
                    deeper.add(ids[i]);
                } else {
                    remember(ids[i], view);
                }
            }
        }
        return deeper;
    }

    private ThreadView remember(long threadId, ThreadView view) {
        if (view.cpuNanos >= 0) {
            boolean fits = rememberedBytes.get() < budgets.scale(MAX_REMEMBERED_BYTES);
            ThreadView before = fits ? lastSeen.put(threadId, view) : lastSeen.remove(threadId);
            rememberedBytes.addAndGet((fits ? bytesOf(view) : 0) - bytesOf(before));
        }
        return view;
    }

    private static long bytesOf(@Nullable ThreadView view) {
        return view == null || view.stack == null ? 0 : view.stack.bytes();
    }

    private long cpuNanos(long threadId) {
        try {
            return threads.getThreadCpuTime(threadId);
        } catch (UnsupportedOperationException e) {
            return -1;
        }
    }

    private static boolean isWaiting(Thread.State state) {
        return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
    }

    private static boolean isWait(StackTraceElement leaf) {
        String method = leaf.getMethodName();
        return (leaf.getClassName().startsWith("java.lang.")
                        || leaf.getClassName().startsWith("jdk.internal."))
                && (method.startsWith("park") || method.startsWith("sleep") || method.startsWith("wait"));
    }
}
