package dev.dwell.core.slow;

import dev.dwell.core.profile.AppFrames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads from a thread's state and stack what it is doing. */
final class Activity {
    private static final List<String> LOCKS = List.of(
            "java.util.concurrent.locks.ReentrantLock.lock", "java.util.concurrent.locks.ReentrantLock.tryLock",
            "java.util.concurrent.locks.ReentrantReadWriteLock$", "java.util.concurrent.locks.StampedLock.");
    private static final List<String> IO = List.of(
            "sun.nio.ch.",
            "sun.nio.fs.",
            "java.net.",
            "java.io.File",
            "java.io.RandomAccessFile.",
            "java.io.UnixFileSystem.",
            "jdk.internal.net.http.",
            "java.nio.MappedMemoryUtils.force",
            "java.lang.ProcessImpl.",
            "io.netty.channel.epoll.Native.");
    private static final List<String> SLEEPS = List.of("java.lang.Thread.sleep", "java.lang.VirtualThread.sleep");
    private static final List<String> JOINS = List.of(
            "java.util.concurrent.FutureTask.",
            "java.util.concurrent.CompletableFuture.",
            "java.util.concurrent.ForkJoinTask.",
            "java.util.concurrent.AbstractExecutorService.invoke",
            "java.util.concurrent.ExecutorCompletionService.",
            "java.util.concurrent.StructuredTaskScope",
            "java.lang.Thread.join");

    private Activity() {}

    /** {@link Part#CPU} stands for any thread that could run; its clocks tell whether it did. */
    static Part of(SlowRequest.Snapshot snapshot) {
        CallPath stack = snapshot.stack();
        return switch (snapshot.state()) {
            case "BLOCKED" -> Part.LOCK;
            case "WAITING", "TIMED_WAITING" ->
                (stack == null ? !snapshot.ownerName().isEmpty() : inJdkCall(stack, LOCKS))
                        ? Part.LOCK
                        : inJdkCall(stack, IO) ? Part.IO : Part.WAIT;
            case "RUNNABLE" ->
                stack != null && stack.site().isNative() ? ofNative(stack.site().name()) : Part.CPU;
            default -> Part.UNOBSERVED;
        };
    }

    /** A thread that was woken and has no CPU yet still shows the frame that it waited in. */
    private static Part ofNative(String leaf) {
        return startsWithAny(leaf, IO) ? Part.IO : Part.CPU;
    }

    static boolean sleeps(SlowRequest.Snapshot snapshot) {
        return inJdkCall(snapshot.stack(), SLEEPS);
    }

    /** Whether the thread waits for a task's result by one of the JDK's own means. */
    static boolean joins(SlowRequest.Snapshot snapshot) {
        return inJdkCall(snapshot.stack(), JOINS)
                || CallPath.nearest(snapshot.stack(), site -> site.name().startsWith("reactor.core.publisher.Blocking"))
                        != null;
    }

    /** Looks only at the JDK frames at the leaf: further up, the same names are what runs the code, not what it waits in. */
    private static boolean inJdkCall(@Nullable CallPath stack, List<String> prefixes) {
        for (CallPath at = stack; at != null && isJdk(at.site()); at = at.caller()) {
            if (startsWithAny(at.site().name(), prefixes)) {
                return true;
            }
        }
        return false;
    }

    static boolean isJdk(CallPath.Site site) {
        return AppFrames.DEFAULT.origin(site.frame()) == AppFrames.Origin.JDK;
    }

    private static boolean startsWithAny(String name, List<String> prefixes) {
        return prefixes.stream().anyMatch(name::startsWith);
    }
}
