package dev.dwell.jfr;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks a chunk's events. It always advances by an event's own size, whatever was or was not read of it. */
public final class JfrEvents {
    /** Ids below this, which take at most two bytes, are looked up in an array. */
    private static final int SMALL_IDS = 1 << 14;

    private final JfrChunk chunk;
    private final byte[] data;
    private final JfrInput in;
    private final int limit;
    /** By small type id: the type's number plus one, or 0 for events to pass over. */
    private final int[] stops = new int[SMALL_IDS];

    private final boolean[] passedOver;
    private final @Nullable JfrRows[] blocks;
    private int start;
    private int end;
    private int fieldsAt;
    private int typeNumber;
    private long[] values = new long[16];

    JfrEvents(JfrChunk chunk, byte[] data, JfrInput in, int limit) {
        this.chunk = chunk;
        this.data = data;
        this.in = in;
        this.limit = limit;
        end = in.position();
        List<JfrType> types = chunk.types();
        passedOver = new boolean[types.size()];
        blocks = new JfrRows[types.size()];
        for (int number = 0; number < types.size(); number++) {
            long id = types.get(number).id();
            if (id > JfrChunk.CHECKPOINT && id < SMALL_IDS) {
                stops[(int) id] = number + 1;
            }
        }
    }

    /** From now on, {@link #next} does not stop at events of this type. */
    public void passOver(int number) {
        long id = chunk.types().get(number).id();
        passedOver[number] = true;
        if (id >= 0 && id < SMALL_IDS) {
            stops[(int) id] = 0;
        }
    }

    /** From now on, events of the current one's type go into these rows, itself first, and {@link #next} does not stop at them. */
    public void collect(JfrRows rows) throws JfrException {
        blocks[typeNumber] = rows;
        rows.add(in.seek(fieldsAt), end, 1);
    }

    /** Moves to the next event of a declared type, passing over metadata and checkpoints. */
    public boolean next() throws JfrException {
        byte[] bytes = data;
        for (int at = end, size; at < limit; at += size) {
            // Nearly every event has a size of one byte and a type of one or two.
            int number;
            int fields = at + 2;
            size = bytes[at];
            if (size > 2 && size <= limit - at && (bytes[at + 1] >= 0 || bytes[at + 2] >= 0)) {
                int id = bytes[at + 1];
                number = stops[id >= 0 ? id : (id & 0x7f) | bytes[fields++] << 7] - 1;
            } else {
                size = longSize(at);
                number = longType();
                fields = in.position();
            }
            if (number >= 0) {
                JfrRows rows = blocks[number];
                if (rows == null) {
                    start = at;
                    end = at + size;
                    fieldsAt = fields;
                    typeNumber = number;
                    return true;
                }
                if (rows.repeats == null || !rows.repeats.add(bytes, fields, at + size)) {
                    rows.add(in.seek(fields), at + size, 1);
                }
            } else {
                size = passOverFrom(at + size) - at;
            }
        }
        end = limit;
        for (JfrRows rows : blocks) {
            if (rows != null) {
                rows.finish(in);
            }
        }
        Arrays.fill(blocks, null);
        return false;
    }

    /** The first event from here on that is wanted, unusual or near the end. A loop this small stays in registers. */
    private int passOverFrom(int first) {
        byte[] bytes = data;
        int[] wanted = stops;
        int at = first;
        for (int last = limit - Byte.MAX_VALUE; at < last; ) {
            int size = bytes[at];
            int id = bytes[at + 1];
            if (id < 0) {
                id = (id & 0x7f) | bytes[at + 2] << 7;
            }
            if (size <= 2 || id < 0 || wanted[id] != 0) {
                break;
            }
            at += size;
        }
        return at;
    }

    private int longSize(int at) throws JfrException {
        long size = in.seek(at).readVarint();
        if (size < 2 || size > limit - at) {
            throw new JfrException("the chunk is damaged: an event claims " + size + " bytes");
        }
        return (int) size;
    }

    private int longType() throws JfrException {
        long id = in.readVarint();
        int number = id == JfrChunk.METADATA || id == JfrChunk.CHECKPOINT ? -1 : chunk.typeNumber(id);
        return number < 0 || passedOver[number] ? -1 : number;
    }

    /** The event's place in {@link JfrChunk#types}. */
    public int typeNumber() {
        return typeNumber;
    }

    public JfrType type() {
        return chunk.types().get(typeNumber);
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    /** The position of the event's first field. */
    public int fieldsAt() {
        return fieldsAt;
    }

    /** Reads the event's first fields as {@link JfrField#read} does. The array is reused for the next event. */
    public long[] read(JfrType type, int fields) throws JfrException {
        if (fields > values.length) {
            values = new long[fields];
        }
        in.seek(fieldsAt);
        for (int index = 0; index < fields; index++) {
            values[index] = type.field(index).read(in);
        }
        if (in.position() > end) {
            throw overrun();
        }
        return values;
    }

    public static JfrException overrun() {
        return new JfrException("the chunk is damaged: an event's fields run past its end");
    }
}
