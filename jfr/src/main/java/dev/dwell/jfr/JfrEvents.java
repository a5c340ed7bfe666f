package dev.dwell.jfr;

/** Walks a chunk's events. It always advances by an event's own size, whatever was or was not read of it. */
public final class JfrEvents {
    private final JfrChunk chunk;
    private final JfrInput in;
    private final int limit;
    private int start;
    private int end;
    private int typeNumber;
    private long lastId = JfrChunk.METADATA;
    private int lastNumber = -1;
    private long[] values = new long[16];

    JfrEvents(JfrChunk chunk, JfrInput in, int limit) {
        this.chunk = chunk;
        this.in = in;
        this.limit = limit;
        end = in.position();
    }

    /** Moves to the next event of a declared type, passing over metadata and checkpoints. */
    public boolean next() throws JfrException {
        while (end < limit) {
            start = end;
            long size = in.seek(start).readVarint();
            if (size < 2 || size > limit - start) {
                throw new JfrException("the chunk is damaged: an event claims " + size + " bytes");
            }
            end = start + (int) size;
            long id = in.readVarint();
            if (id != lastId) {
                lastId = id;
                lastNumber = id == JfrChunk.METADATA || id == JfrChunk.CHECKPOINT ? -1 : chunk.typeNumber(id);
            }
            if (lastNumber >= 0) {
                typeNumber = lastNumber;
                return true;
            }
        }
        return false;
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

    /** The position of the first field, until any is read. */
    public int fieldsAt() {
        return in.position();
    }

    /** Reads the event's first fields, once, as {@link JfrField#read} does. The array is reused for the next event. */
    public long[] read(JfrType type, int fields) throws JfrException {
        if (fields > values.length) {
            values = new long[fields];
        }
        for (int index = 0; index < fields; index++) {
            values[index] = type.field(index).read(in);
        }
        if (in.position() > end) {
            throw new JfrException("the chunk is damaged: an event's fields run past its end");
        }
        return values;
    }
}
