package dev.dwell.agent.memory;

import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.stack.Origin;
import dev.dwell.protocol.v1.ResourceUsage;
import dev.dwell.protocol.v1.StackFrame;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/** The calls of {@code System.gc} since the last batch. */
public final class ExplicitCollections {
    private static final int MAX_CALLS = 32;

    private final Queue<Origin> calls = new ArrayBlockingQueue<>(MAX_CALLS);
    private volatile boolean seen;

    /** Whether the JVM has reported a collection with this cause. */
    public boolean wereSeen() {
        return seen;
    }

    void see() {
        seen = true;
    }

    public void called() {
        calls.offer(new Origin());
    }

    void addTo(ResourceUsage.Builder usage, AppCode app) {
        for (Origin call = calls.poll(); call != null; call = calls.poll()) {
            String measure = "gc.explicit:" + callerOf(call.read().frames, app);
            usage.putAmounts(measure, usage.getAmountsOrDefault(measure, 0) + 1);
        }
    }

    /** The application's nearest line, or else the one that made the call. */
    private static String callerOf(StackTraceElement[] frames, AppCode app) {
        StackFrame own = app.callerOf(frames);
        if (own != null) {
            return line(own.getClassName(), own.getMethod(), own.getLine());
        }
        for (int at = 1; at < frames.length; at++) {
            if (frames[at - 1].getClassName().equals("java.lang.System")) {
                return line(frames[at].getClassName(), frames[at].getMethodName(), frames[at].getLineNumber());
            }
        }
        return "native code";
    }

    private static String line(String className, String method, int line) {
        return className + "." + method + (line > 0 ? ":" + line : "");
    }
}
