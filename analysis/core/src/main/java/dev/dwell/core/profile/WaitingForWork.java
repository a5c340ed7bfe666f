package dev.dwell.core.profile;

import dev.dwell.core.Note;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells a thread that has nothing to do from one that a lock holds up. Acceptors, selectors and the consumers of a queue
 * take turns through a lock, so all but one of them wait for it whenever there is no work.
 */
public final class WaitingForWork {
    private static final Note LEFT_OUT = new Note(
            "waiting-for-work",
            "Threads that waited for work (a connection, a task, a semaphore outside any request) are left out of the lock profile.");

    private static final String SEMAPHORE = "java.util.concurrent.Semaphore.";

    private WaitingForWork() {}

    /** The profile's contexts must name their requests. */
    public static Profile removeFrom(Profile lock) {
        Map<Integer, String> deciding = new HashMap<>();
        Profile kept = lock.where(row -> {
            String name = deciding.computeIfAbsent(lock.stack(row), leaf -> decidingFrame(lock.stacks(), leaf));
            // In a request a semaphore is a limit. Elsewhere it is how a worker hears of work.
            return name.startsWith(SEMAPHORE) ? !lock.context(row).request().isEmpty() : !asksForWork(name);
        });
        return kept.size() == lock.size() ? lock : kept.withNotes(List.of(LEFT_OUT));
    }

    /** The innermost frame that says why the thread waits; empty if none does. */
    private static String decidingFrame(Stacks stacks, int leaf) {
        for (int node = leaf; node != Stacks.ROOT; node = stacks.parent(node)) {
            Frame frame = stacks.frame(node);
            if (asksForWork(frame.name())
                    || frame.name().startsWith(SEMAPHORE)
                    || (frame.kind() == Frame.Kind.JAVA && !AppFrames.isJdk(frame.name()))) {
                return frame.name();
            }
        }
        return "";
    }

    /** Whether this method, of the JDK, blocks until there is work. */
    public static boolean asksForWork(String frame) {
        if (!AppFrames.isJdk(frame)) {
            return false;
        }
        String type = Frame.java(frame).className();
        String method =
                frame.substring(Math.min(frame.length(), type.length() + 1)).split("\\(", 2)[0];
        if (type.startsWith("sun.nio.ch.") || type.startsWith("java.net.")) {
            return List.of("accept", "implAccept", "receive", "blockingReceive", "lockAndDoSelect")
                    .contains(method);
        }
        return (type.equals("java.util.concurrent.ThreadPoolExecutor") && method.equals("getTask"))
                || (type.equals("java.util.TimerThread") && method.equals("mainLoop"))
                || (type.equals("java.lang.ref.ReferenceQueue") && method.equals("remove"))
                || (type.startsWith("java.util.concurrent.")
                        && (type.endsWith("Queue") || type.endsWith("Deque"))
                        && (method.startsWith("take") || method.startsWith("poll")));
    }
}
