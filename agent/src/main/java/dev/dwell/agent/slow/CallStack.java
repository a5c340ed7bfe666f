package dev.dwell.agent.slow;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A thread's frames, leaf first. */
final class CallStack {
    static final int MAX_DEPTH = 8192;

    /** HotSpot cuts a stack trace here unless {@code -XX:MaxJavaStackTraceDepth} says otherwise. */
    static final int TRACE_DEPTH = 1024;

    private static final int WAIT_DEPTH = 14;
    private static final List<String> TASK_FUTURES =
            List.of("java.util.concurrent.FutureTask", "java.util.concurrent.ForkJoinTask");
    private static final List<String> OTHER_FUTURES = List.of(
            "java.util.concurrent.CompletableFuture",
            "java.util.concurrent.CountDownLatch",
            "java.util.concurrent.ExecutorCompletionService",
            "com.google.common.util.concurrent.AbstractFuture",
            "jdk.internal.misc.ThreadFlock");
    private static final Set<String> WAITING_METHODS = Set.of("get", "join", "await", "awaitAll", "take", "poll");

    final StackTraceElement[] frames;
    final boolean truncated;

    /** Leaves out the agent's own frames, and the JVM's hidden ones, which only some ways of reading a stack show. */
    CallStack(StackTraceElement[] raw, boolean truncated, UnaryOperator<StackTraceElement> intern) {
        this.frames = Arrays.stream(raw)
                .filter(frame -> !isHidden(frame.getClassName()))
                .map(intern)
                .toArray(StackTraceElement[]::new);
        this.truncated = truncated;
    }

    /** Whether it waits for a future that only the run of a task completes. */
    boolean awaitsTask() {
        return awaits(TASK_FUTURES);
    }

    /** Whether it waits for some other thread's result. */
    boolean awaitsResult() {
        return awaitsTask() || awaits(OTHER_FUTURES) || awaits(List.of("java.lang.Thread"));
    }

    private boolean awaits(List<String> types) {
        for (int i = 0; i < Math.min(WAIT_DEPTH, frames.length); i++) {
            if (types.contains(frames[i].getClassName()) && WAITING_METHODS.contains(frames[i].getMethodName())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isHidden(String type) {
        return type.contains("$$Lambda")
                || type.startsWith("java.lang.invoke.LambdaForm$")
                || (type.startsWith("java.lang.invoke.") && type.endsWith("$Holder"))
                || type.startsWith("dev.dwell.api.")
                || type.startsWith("dev.dwell.agent.")
                || type.equals("java.lang.DwellBridge");
    }
}
