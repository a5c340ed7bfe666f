package dev.dwell.agent.sample;

import dev.dwell.jfr.JfrChunk;
import dev.dwell.jfr.JfrEvents;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrField;
import dev.dwell.jfr.JfrInput;
import dev.dwell.jfr.JfrType;
import dev.dwell.jfr.LongIndex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The wall samples of one async-profiler chunk, by thread and time. A stack is resolved only when it is asked for. */
final class WallStacks {
    static final String EVENT = "profiler.WallClockSample";

    private static final int ACC_NATIVE = 0x100;
    private static final String NOT_JAVA = "()L;";

    private final JfrChunk chunk;
    private final long intervalNanos;
    private final Map<Long, TreeMap<Long, Sample>> byThread = new HashMap<>();
    private final Map<Long, StackTraceElement[]> resolved = new HashMap<>();
    private long resolvedBytes;

    // Deep stacks repeat a few frames thousands of times, so each pair of a method and a line is numbered and resolved
    // once.
    private final LongIndex methodNumbers = new LongIndex();
    private final LongIndex frameNumbers = new LongIndex();

    /** Null for a frame that is not Java's. */
    private final List<@Nullable StackTraceElement> framesByNumber = new ArrayList<>();

    WallStacks(byte[] bytes, SampleClock clock, long intervalNanos) throws JfrException {
        this.chunk = new JfrChunk(bytes, 0, bytes.length);
        this.intervalNanos = intervalNanos;
        chunk.indexPools();
        for (JfrEvents events = chunk.events(); events.next(); ) {
            JfrType type = events.type();
            if (type.name().equals(EVENT)) {
                long[] values = events.read(type, type.fieldCount());
                int thread = type.indexOf("sampledThread");
                long time = clock.tickerAt(chunk.header().unixNanos(values[type.indexOf("startTime")]));
                byThread.computeIfAbsent(
                                chunk.number(type.field(thread), values[thread], "javaThreadId"), id -> new TreeMap<>())
                        .put(time, new Sample(values[type.indexOf("stackTrace")], values[type.indexOf("samples")]));
            }
        }
    }

    /** The stacks that the thread may have had at {@code time}, the likeliest first; none from outside the bounds. */
    List<StackTraceElement[]> around(long threadId, long time, long notBefore, long notAfter) throws JfrException {
        TreeMap<Long, Sample> samples = byThread.getOrDefault(threadId, new TreeMap<>());
        Map.Entry<Long, Sample> before = samples.floorEntry(time);
        Map.Entry<Long, Sample> after = samples.higherEntry(time);
        List<StackTraceElement[]> stacks = new ArrayList<>();
        // One sample stands for a whole run of them while a thread sleeps. On a busy machine they come late.
        if (before != null
                && before.getKey() >= notBefore
                && time - before.getKey() <= 2 * (before.getValue().count + 1) * intervalNanos) {
            stacks.add(stack(before.getValue().stackId));
        }
        if (after != null && after.getKey() <= notAfter && after.getKey() - time <= 4 * intervalNanos) {
            stacks.add(stack(after.getValue().stackId));
        }
        stacks.removeIf(stack -> stack.length == 0);
        return stacks;
    }

    long resolvedBytes() {
        return resolvedBytes;
    }

    private StackTraceElement[] stack(long id) throws JfrException {
        StackTraceElement[] stack = resolved.get(id);
        if (stack == null) {
            stack = javaFrames(id).toArray(new StackTraceElement[0]);
            resolved.put(id, stack);
            resolvedBytes += (long) Integer.BYTES * stack.length;
        }
        return stack;
    }

    private List<StackTraceElement> javaFrames(long id) throws JfrException {
        List<StackTraceElement> frames = new ArrayList<>();
        JfrType trace = chunk.type("jdk.types.StackTrace");
        int slot = trace == null ? -1 : trace.pool().slot(id);
        if (trace == null || slot < 0) {
            return frames;
        }
        int index = trace.indexOf("frames");
        JfrType frame = trace.field(index).type();
        JfrField method = frame.field(frame.indexOf("method"));
        JfrInput in =
                chunk.input(Math.toIntExact(chunk.member(trace, trace.pool().position(slot), index)));
        for (int left = in.readCount(); left > 0; left--) {
            long methodId = chunk.member(frame, in.position(), frame.indexOf("method"));
            int line = (int) chunk.member(frame, in.position(), frame.indexOf("lineNumber"));
            frame.skip(in, 1);
            int number = frameNumbers.add((long) methodNumbers.add(methodId) << 32 | Integer.toUnsignedLong(line));
            if (number == framesByNumber.size()) {
                framesByNumber.add(frameOf(method, methodId, line));
            }
            StackTraceElement found = framesByNumber.get(number);
            if (found != null) {
                frames.add(found);
            }
        }
        return frames;
    }

    private @Nullable StackTraceElement frameOf(JfrField method, long methodId, int line) throws JfrException {
        String type = chunk.text(method, methodId, "type", "name");
        if (type.isEmpty() || chunk.text(method, methodId, "descriptor").equals(NOT_JAVA)) {
            return null;
        }
        boolean isNative = (chunk.number(method, methodId, "modifiers") & ACC_NATIVE) != 0;
        return new StackTraceElement(
                type.replace('/', '.'), chunk.text(method, methodId, "name"), null, isNative ? -2 : line);
    }

    private static final class Sample {
        final long stackId;
        final long count;

        Sample(long stackId, long count) {
            this.stackId = stackId;
            this.count = count;
        }
    }
}
