package dev.dwell.jfr;

import java.util.List;

/** An event or value type, as a chunk's metadata declares it. Writers add and reorder fields, so they are found by name. */
public final class JfrType {
    /** How deep types may lie inside each other. The JDK's go three deep. */
    private static final int MAX_NESTING = 16;

    /** The most values that one value may hold, arrays aside. */
    private static final int MAX_VALUES = 4096;

    public enum Encoding {
        VARINT(0),
        BYTE(1),
        FLOAT(4),
        DOUBLE(8),
        STRING(0),
        STRUCT(0);

        final int bytes;

        Encoding(int bytes) {
            this.bytes = bytes;
        }
    }

    private final long id;
    private final String name;
    private final Encoding encoding;
    private final JfrPool pool = new JfrPool();
    private JfrField[] fields = new JfrField[0];
    private int values = -1;
    private int height;
    private boolean onlyVarints;

    JfrType(long id, String name) {
        this.id = id;
        // JDK 9 and 10 have the later events and types under another prefix.
        this.name = name.startsWith("com.oracle.jdk.")
                ? name.substring("com.oracle.".length())
                : name.startsWith("com.oracle.jfr.") ? "jdk." + name.substring("com.oracle.jfr.".length()) : name;
        encoding = encodingOf(name);
    }

    private static Encoding encodingOf(String name) {
        switch (name) {
            case "char":
            case "short":
            case "int":
            case "long":
                return Encoding.VARINT;
            case "boolean":
            case "byte":
                return Encoding.BYTE;
            case "float":
                return Encoding.FLOAT;
            case "double":
                return Encoding.DOUBLE;
            case "java.lang.String":
                return Encoding.STRING;
            default:
                return Encoding.STRUCT;
        }
    }

    void define(List<JfrField> declared) {
        fields = encoding == Encoding.STRUCT ? declared.toArray(new JfrField[0]) : fields;
    }

    /** Counts the values in one value, which bounds the work of skipping it, and refuses a type that holds itself. */
    int measure(int depth) throws JfrException {
        if (depth + height > MAX_NESTING) {
            throw new JfrException("the chunk is damaged: its types nest more than " + MAX_NESTING + " deep");
        }
        if (values < 0) {
            int count = encoding == Encoding.STRUCT ? 0 : 1;
            onlyVarints = encoding == Encoding.STRUCT || encoding == Encoding.VARINT;
            for (JfrField field : fields) {
                int inner = field.pooled() ? 1 : field.type().measure(depth + 1);
                height = field.pooled() ? height : Math.max(height, field.type().height + 1);
                count += field.array() ? 1 : inner;
                onlyVarints &= !field.array() && (field.pooled() || field.type().onlyVarints);
                if (count > MAX_VALUES || fields.length > MAX_VALUES) {
                    throw new JfrException("the chunk is damaged: a type holds more than " + MAX_VALUES + " values");
                }
            }
            values = count;
        }
        return values;
    }

    public long id() {
        return id;
    }

    public String name() {
        return name;
    }

    public Encoding encoding() {
        return encoding;
    }

    /** This type's constants. Empty until {@link JfrChunk#indexPools} has run. */
    public JfrPool pool() {
        return pool;
    }

    public int fieldCount() {
        return fields.length;
    }

    public JfrField field(int index) {
        return fields[index];
    }

    /** The index of the first of these fields that the type has, or -1. */
    public int indexOf(String... names) {
        for (String wanted : names) {
            for (int index = 0; index < fields.length; index++) {
                if (fields[index].name().equals(wanted)) {
                    return index;
                }
            }
        }
        return -1;
    }

    /** Whether a value is nothing but varints, however they are grouped. */
    public boolean onlyVarints() {
        return onlyVarints;
    }

    /** For a type of {@link #onlyVarints}, their number. */
    public int varints() {
        return values;
    }

    public void skip(JfrInput in, int count) throws JfrException {
        if (onlyVarints) {
            in.skipVarints((long) count * values);
            return;
        }
        for (int i = 0; i < count; i++) {
            if (encoding == Encoding.STRING) {
                in.skipString(in.readByte());
            } else if (encoding == Encoding.STRUCT) {
                for (JfrField field : fields) {
                    field.skip(in);
                }
            } else {
                in.readFixed(encoding.bytes);
            }
        }
    }
}
