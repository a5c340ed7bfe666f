package dev.dwell.agent.stack;

import dev.dwell.agent.jvm.Internals;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** The stack of the thread that made it. Taking it is cheap; the profiler's thread turns it into frames. */
public class Origin {
    /** The JVM keeps a stack trace in pieces of this many frames. */
    private static final int FRAMES_PER_PIECE = 32;

    private static final int PIECE_BYTES = 700;
    private static final int EMPTY_BYTES = 80;

    /** Of 150 frames, before it is read. */
    public static final int USUAL_BYTES = 5 * PIECE_BYTES;

    private static volatile @Nullable Field depth;

    private @Nullable Throwable trace;
    private @Nullable CallStack stack;
    private int bytes;

    public Origin() {
        Throwable here = new Throwable();
        trace = here;
        bytes = bytesOf(here);
    }

    /** Until this is called, and on a JVM that does not tell a trace's depth, each counts as a usual one. */
    public static void measureDepths(Internals internals) {
        try {
            internals.open(Throwable.class);
            Field field = Throwable.class.getDeclaredField("depth");
            field.setAccessible(true);
            field.getInt(new Throwable()); // Its accessor is made here, and not on a thread of the application's.
            depth = field;
        } catch (ReflectiveOperationException e) {
            depth = null;
        }
    }

    private static int bytesOf(Throwable trace) {
        Field field = depth;
        try {
            return field == null ? USUAL_BYTES : (field.getInt(trace) / FRAMES_PER_PIECE + 1) * PIECE_BYTES;
        } catch (IllegalAccessException e) {
            return USUAL_BYTES;
        }
    }

    /** About how much heap it takes now. */
    public final int bytes() {
        return bytes;
    }

    /** For the profiler's thread. It lets the trace go, which would keep its classes alive and its frames a second time. */
    public final CallStack read() {
        CallStack frames = stack;
        if (frames == null) {
            Throwable unread = trace;
            frames = CallStack.of(unread == null ? new StackTraceElement[0] : unread.getStackTrace(), SharedFrames::of);
            stack = frames;
            bytes = frames.bytes();
            trace = null;
        }
        return frames;
    }

    /** It has no frames from then on. */
    public final void forget() {
        trace = null;
        stack = null;
        bytes = EMPTY_BYTES;
    }
}
