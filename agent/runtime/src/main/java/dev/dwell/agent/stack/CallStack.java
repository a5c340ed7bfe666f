package dev.dwell.agent.stack;

import dev.dwell.agent.jvm.AppCode;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A thread's frames, leaf first. */
public final class CallStack {
    public static final int MAX_DEPTH = 8192;

    /** HotSpot cuts a stack trace here unless {@code -XX:MaxJavaStackTraceDepth} says otherwise. */
    public static final int TRACE_DEPTH = 1024;

    private static final int OWN_BYTES = 40;

    public final StackTraceElement[] frames;
    public final boolean truncated;

    /** Leaves out the agent's own frames, and the JVM's hidden ones, which only some ways of reading a stack show. */
    public CallStack(StackTraceElement[] raw, boolean truncated, UnaryOperator<StackTraceElement> intern) {
        this.frames = Arrays.stream(raw)
                .filter(frame -> !isHidden(frame.getClassName()))
                .map(intern)
                .toArray(StackTraceElement[]::new);
        this.truncated = truncated;
    }

    /** Of a throwable's stack trace. */
    public static CallStack of(StackTraceElement[] trace, UnaryOperator<StackTraceElement> intern) {
        return new CallStack(trace, trace.length >= TRACE_DEPTH, intern);
    }

    /** The heap that it takes, if its frames are {@linkplain SharedFrames shared}. */
    public int bytes() {
        return OWN_BYTES + Integer.BYTES * frames.length;
    }

    /** The application's frames, leaf first. */
    public List<StackTraceElement> ownFrames(AppCode app) {
        return Arrays.stream(frames)
                .filter(frame -> app.owns(frame.getClassName()))
                .collect(Collectors.toList());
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
