package dev.dwell.agent.stack;

import dev.dwell.agent.jvm.HeapShare;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One copy of each frame, so that a stack takes only a reference for it. For the agent's own threads, since it locks. */
public final class SharedFrames {
    private static final int MAX_FRAMES = HeapShare.count(5000, 20_000, 200);

    private static final Map<StackTraceElement, StackTraceElement> FRAMES = new ConcurrentHashMap<>();

    private SharedFrames() {}

    /** A copy: a frame from the thread bean holds its class, and so would keep that class's loader alive. */
    public static StackTraceElement of(StackTraceElement frame) {
        StackTraceElement known = FRAMES.get(frame);
        if (known != null) {
            return known;
        }
        if (FRAMES.size() >= MAX_FRAMES) {
            forget();
        }
        StackTraceElement copy = new StackTraceElement(
                frame.getClassLoaderName(),
                frame.getModuleName(),
                frame.getModuleVersion(),
                frame.getClassName(),
                frame.getMethodName(),
                frame.getFileName(),
                frame.getLineNumber());
        FRAMES.put(copy, copy);
        return copy;
    }

    public static void forget() {
        FRAMES.clear();
    }
}
