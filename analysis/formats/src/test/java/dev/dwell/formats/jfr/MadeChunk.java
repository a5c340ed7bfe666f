package dev.dwell.formats.jfr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes a small JFR chunk by hand, with what unusual writers do: reordered fields, wide ids, split and empty pools. */
public final class MadeChunk {
    private static final long STACK = 1L << 40;

    private final ByteArrayOutputStream events = new ByteArrayOutputStream();
    private final List<String> strings = new ArrayList<>();
    private final long startNanos;
    private final long ticksPerSecond;

    public MadeChunk(long startNanos, long ticksPerSecond) {
        this.startNanos = startNanos;
        this.ticksPerSecond = ticksPerSecond;
    }

    /** Stack 1 is Main.main;Main.work, 2 is truncated, 3 has an unloaded method, and any other is missing. */
    public MadeChunk cpu(long ticks, long thread, int stack, long period, boolean failed) {
        events.writeBytes(event(100, 999, period, failed ? 1 : 0, STACK + stack, thread, ticks));
        return this;
    }

    public MadeChunk lost(long ticks, long samples) {
        events.writeBytes(event(101, ticks, samples));
        return this;
    }

    public MadeChunk allocation(long ticks, long thread, long weight) {
        events.writeBytes(event(102, ticks, thread, STACK + 1, weight));
        return this;
    }

    /** The chunk lasts one second, and its threads 1 and 2 are named "one" and "two". */
    public byte[] bytes() {
        byte[] tree = element(
                "root",
                List.of(),
                element(
                        "metadata",
                        List.of(),
                        type(2, "long"),
                        type(3, "boolean"),
                        type(4, "java.lang.String"),
                        type(5, "java.lang.Thread", "javaThreadId 2", "javaName 4"),
                        type(6, "jdk.types.Symbol", "string 4"),
                        type(7, "java.lang.Class", "name 6 pool"),
                        type(8, "jdk.types.Method", "name 6 pool", "type 7 pool"),
                        type(9, "jdk.types.StackFrame", "lineNumber 2", "extra 3", "method 8 pool"),
                        type(10, "jdk.types.StackTrace", "frames 9 array", "truncated 3"),
                        type(
                                100,
                                "jdk.CPUTimeSample",
                                "vendor 2",
                                "samplingPeriod 2",
                                "failed 3",
                                "stackTrace 10 pool",
                                "eventThread 5 pool",
                                "startTime 2"),
                        type(101, "jdk.CPUTimeSamplesLost", "startTime 2", "lostSamples 2"),
                        type(
                                102,
                                "jdk.ObjectAllocationSample",
                                "startTime 2",
                                "eventThread 5 pool",
                                "stackTrace 10 pool",
                                "weight 2")));
        byte[] metadata = event(0, 0, 0, 0, strings.size(), values(strings.toArray()), tree);
        byte[] first = event(1, 0, 0, 0, 0, 3, 8, 0, 4, 1, 77, "work", 6, 3, 1, "app/Main", 2, "main", 3, 2, 77);
        byte[] second = event(
                1,
                0,
                0,
                -first.length,
                0,
                4,
                7,
                1,
                1,
                1,
                8,
                2,
                -1L,
                2,
                1,
                2,
                3,
                1,
                5,
                2,
                1,
                1,
                "one",
                2,
                2,
                "two",
                10,
                3,
                STACK + 1,
                2,
                20,
                0,
                2,
                10,
                0,
                -1L,
                0,
                STACK + 2,
                1,
                20,
                0,
                2,
                1,
                STACK + 3,
                1,
                0,
                0,
                555,
                0);
        int size = 68 + metadata.length + events.size() + first.length + second.length;
        return ByteBuffer.allocate(size)
                .putInt(0x464c5200)
                .putInt(0x20001)
                .putLong(size)
                .putLong(size - second.length)
                .putLong(68)
                .putLong(startNanos)
                .putLong(1_000_000_000)
                .putLong(0)
                .putLong(ticksPerSecond)
                .putInt(1)
                .put(metadata)
                .put(events.toByteArray())
                .put(first)
                .put(second)
                .array();
    }

    private byte[] type(int id, String name, String... fields) {
        return element(
                "class",
                List.of("id", "" + id, "name", name),
                Arrays.stream(fields)
                        .map(field -> field.split(" "))
                        .map(parts -> element(
                                "field",
                                List.of(
                                        "name",
                                        parts[0],
                                        "class",
                                        parts[1],
                                        "constantPool",
                                        "" + List.of(parts).contains("pool"),
                                        "dimension",
                                        List.of(parts).contains("array") ? "1" : "0")))
                        .toArray(byte[][]::new));
    }

    private byte[] element(String tag, List<String> attributes, byte[]... children) {
        return values(
                string(tag),
                attributes.size() / 2,
                values(attributes.stream().map(this::string).toArray()),
                children.length,
                values((Object[]) children));
    }

    private int string(String text) {
        if (!strings.contains(text)) {
            strings.add(text);
        }
        return strings.indexOf(text);
    }

    private static byte[] event(Object... fields) {
        byte[] body = values(fields);
        int size = body.length + 2;
        return values(new byte[] {(byte) (size | 0x80), (byte) (size >> 7)}, body);
    }

    private static byte[] values(Object... values) {
        var out = new ByteArrayOutputStream();
        for (Object value : values) {
            if (value instanceof Number number) {
                long rest = number.longValue();
                for (int written = 0; written < 8 && rest >>> 7 != 0; written++, rest >>>= 7) {
                    out.write((int) rest | 0x80);
                }
                out.write((int) rest);
            } else {
                out.writeBytes(
                        value instanceof String text ? values(3, text.length(), text.getBytes(UTF_8)) : (byte[]) value);
            }
        }
        return out.toByteArray();
    }
}
