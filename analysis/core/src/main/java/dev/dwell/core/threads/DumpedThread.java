package dev.dwell.core.threads;

import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.WaitingCalls;
import dev.dwell.core.profile.WaitingForWork;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One thread in a dump.
 *
 * @param id the JVM's number for it, or failing that its address; empty if the dump has neither
 * @param kernelId 0 if unknown
 * @param state a {@link Thread.State} name; {@code VM} for the JVM's own threads; {@code UNKNOWN} if the dump does not say
 * @param stack leaf first, each frame as {@code pkg.Class.method(File.java:1)}
 * @param awaited the lock that it needs in order to go on
 * @param held the ids of the locks that it holds
 * @param cpuMillis negative if unknown
 */
public record DumpedThread(
        String name,
        String id,
        long kernelId,
        boolean virtual,
        String state,
        List<String> stack,
        @Nullable Lock awaited,
        Set<String> held,
        double cpuMillis) {
    private static final Pattern LAST_NUMBER = Pattern.compile("(?<!\\d)\\d++(?=[^\\p{L}\\d]*+$)");

    private static final List<String> WORKERS = List.of(
            "ThreadPoolExecutor.runWorker",
            "ForkJoinPool.runWorker",
            "EnhancedQueueExecutor$ThreadBody.run",
            "QueuedThreadPool$Runner.run");
    private static final List<String> WAITS_FOR_WORK = List.of(
            "ThreadPoolExecutor.getTask",
            "ForkJoinPool.awaitWork",
            "Queue.take",
            "Queue.poll",
            "Deque.take",
            "ReferenceQueue.remove",
            "Reference.waitForReferencePendingList",
            "Reference.tryHandlePending",
            "TimerThread.mainLoop",
            "SelectorImpl.lockAndDoSelect",
            "epoll.Native.epollWait",
            ".accept",
            "EPoll.wait",
            "DelayScheduler.loop",
            "VirtualThread.takeVirtualThreadListToUnblock",
            "PoolThreadNode.park",
            "ThreadBody.park",
            "catalina.core.StandardServer.await",
            "AsyncTimeout$Companion.awaitTimeout",
            "TaskRunner.awaitTaskToRun",
            "Http2Reader.nextFrame",
            AppFrames.AGENT + "jvm.Daemons.pause",
            AppFrames.AGENT + "jvm.TimedJobs.nextDue");

    /** @param ownerId the id of the thread that holds it, where the dump says that outright; else empty */
    public record Lock(String id, String className, String ownerId) {}

    /** A thread's name with its own number as {@code N}: {@code pool-2-thread-7} is of {@code pool-2-thread-N}. */
    public static String poolOf(String threadName) {
        return LAST_NUMBER.matcher(threadName).replaceFirst("N");
    }

    /** The name, or for a nameless virtual thread its number. */
    public String title() {
        return name.isEmpty() ? "#" + id : name;
    }

    public String pool() {
        return name.isEmpty() ? (virtual ? "[virtual]" : "[unnamed]") : poolOf(name);
    }

    public boolean isWorker() {
        return has(stack, WORKERS);
    }

    /** Whether it has nothing to do. Only the library frames at the leaf can show that. */
    public boolean isIdle() {
        List<String> leaves = stack.stream()
                .takeWhile(frame -> !AppFrames.DEFAULT.owns(Frame.java(frame)))
                .toList();
        return stack.isEmpty() || awaitsTurnForWork() || (!state.equals("BLOCKED") && has(leaves, WAITS_FOR_WORK));
    }

    /** Whether any lock that it waits for is only its turn to wait for work. */
    boolean awaitsTurnForWork() {
        return stack.stream().takeWhile(AppFrames::isJdk).anyMatch(WaitingForWork::asksForWork);
    }

    /** A thread is RUNNABLE also while it waits for I/O, and for a moment on each side of a sleep or a park. */
    boolean waits() {
        String leaf = stack.isEmpty() ? "" : stack.get(0);
        return !state.equals("RUNNABLE")
                || (leaf.endsWith("(Native Method)") && (WaitingCalls.isIo(leaf) || WaitingCalls.isParking(leaf)));
    }

    private static boolean has(List<String> frames, List<String> parts) {
        return frames.stream().anyMatch(frame -> parts.stream().anyMatch(frame::contains));
    }
}
