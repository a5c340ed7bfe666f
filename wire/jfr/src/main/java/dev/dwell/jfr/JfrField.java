package dev.dwell.jfr;

/** One field of a type, as a chunk's metadata declares it. */
public final class JfrField {
    private final String name;
    private final JfrType type;
    private final boolean pooled;
    private final boolean array;
    private final boolean oneVarint;
    private final long nanosPerUnit;

    JfrField(String name, JfrType type, boolean pooled, boolean array, long nanosPerUnit) {
        this.name = name;
        this.type = type;
        this.pooled = pooled;
        this.array = array;
        oneVarint = !array && (pooled || type.encoding() == JfrType.Encoding.VARINT);
        this.nanosPerUnit = nanosPerUnit;
    }

    public String name() {
        return name;
    }

    public JfrType type() {
        return type;
    }

    /** Whether a value is the id of a constant in the type's pool. */
    public boolean pooled() {
        return pooled;
    }

    public boolean array() {
        return array;
    }

    public boolean isOneVarint() {
        return oneVarint;
    }

    /** The nanoseconds in a value of this field, which is in ticks unless its annotation names another unit. */
    public long nanos(long value, JfrHeader header) {
        return nanosPerUnit == 0 ? header.nanos(value) : value * nanosPerUnit;
    }

    /** A number, a constant's id, or a float's bits; for anything else, the position at which it starts. */
    public long read(JfrInput in) throws JfrException {
        if (oneVarint) {
            return in.readVarint();
        }
        if (!array && type.encoding().bytes > 0) {
            return in.readFixed(type.encoding().bytes);
        }
        int start = in.position();
        skip(in);
        return start;
    }

    void skip(JfrInput in) throws JfrException {
        int count = array ? in.readCount() : 1;
        if (pooled) {
            in.skipVarints(count);
        } else {
            type.skip(in, count);
        }
    }
}
