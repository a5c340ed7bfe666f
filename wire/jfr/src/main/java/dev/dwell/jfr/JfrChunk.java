package dev.dwell.jfr;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One chunk: its types, its constants and its events. For one thread at a time. */
public final class JfrChunk {
    public static final int METADATA = 0;
    public static final int CHECKPOINT = 1;

    /** A text may be a pooled struct that wraps a pooled string; real files need no more steps than that. */
    private static final int MAX_INDIRECTION = 8;

    private final byte[] data;
    private final int offset;
    private final JfrHeader header;
    private final LongIndex typeNumbers = new LongIndex();
    private final List<JfrType> types = new ArrayList<>();
    private final Map<String, JfrType> typesByName = new HashMap<>();
    private final JfrInput lookup;

    /** Reads the header and the metadata of the chunk that starts at {@code offset} and ends by {@code limit}. */
    public JfrChunk(byte[] data, int offset, int limit) throws JfrException {
        this.data = data;
        this.offset = offset;
        header = new JfrHeader(data, offset, (long) limit - offset);
        lookup = new JfrInput(data, offset, offset + header.size());
        JfrInput metadata = new JfrInput(data, offset + header.metadataOffset(), offset + header.size());
        for (JfrType type : JfrMetadata.read(metadata, lookup)) {
            if (typeNumbers.add(type.id()) == types.size()) {
                types.add(type);
                typesByName.put(type.name(), type);
            }
        }
    }

    /** The chunks that fill these bytes. */
    public static List<JfrChunk> all(byte[] data) throws JfrException {
        List<JfrChunk> chunks = new ArrayList<>();
        for (int at = 0;
                at < data.length;
                at += chunks.get(chunks.size() - 1).header.size()) {
            chunks.add(new JfrChunk(data, at, data.length));
        }
        return chunks;
    }

    public JfrHeader header() {
        return header;
    }

    /** The position of the chunk's first byte. */
    public int offset() {
        return offset;
    }

    /** A type's place in this list is its number. */
    public List<JfrType> types() {
        return types;
    }

    public @Nullable JfrType type(String name) {
        return typesByName.get(name);
    }

    /** The number of the type with this id, or -1. */
    int typeNumber(long id) {
        return typeNumbers.find(id);
    }

    public JfrInput input(int position) {
        return new JfrInput(data, position, offset + header.size());
    }

    public JfrEvents events() {
        return new JfrEvents(this, data, input(offset + JfrHeader.BYTES), offset + header.size());
    }

    /** Finds where every constant lies, by following the chain of checkpoints. Nothing is decoded yet. */
    public void indexPools() throws JfrException {
        JfrInput in = input(offset);
        LongIndex visited = new LongIndex();
        long walked = 0;
        for (long at = header.poolsOffset(), delta = 1; delta != 0; at += delta) {
            if (at < JfrHeader.BYTES || at >= header.size() || visited.find(at) >= 0 || walked > header.size()) {
                throw new JfrException("the chunk is damaged: its constant pools do not form a chain");
            }
            visited.add(at);
            in.seek(offset + (int) at).readVarint();
            if (in.readVarint() != CHECKPOINT) {
                throw new JfrException("the chunk is damaged: a constant pool is not where it should be");
            }
            in.skipVarints(2);
            delta = in.readVarint();
            in.readByte();
            for (int pools = in.readCount(); pools > 0; pools--) {
                indexPool(in);
            }
            walked += in.position() - offset - at;
        }
    }

    private void indexPool(JfrInput in) throws JfrException {
        int number = typeNumber(in.readVarint());
        int count = in.readCount();
        if (number < 0 && count > 0) {
            throw new JfrException("the chunk is damaged: a constant pool has a type that is not declared");
        }
        for (int i = 0; i < count; i++) {
            JfrType type = types.get(number);
            type.pool().add(in.readVarint(), in.position());
            type.skip(in, 1);
        }
    }

    /** The position of the struct or string that a value of this field stands for; -1 if there is none. */
    public int locate(JfrField field, long value) {
        if (field.array()
                || (field.type().encoding() != JfrType.Encoding.STRUCT
                        && field.type().encoding() != JfrType.Encoding.STRING)) {
            return -1;
        }
        int slot = field.pooled() ? field.type().pool().slot(value) : -1;
        return !field.pooled()
                ? (int) value
                : slot < 0 ? -1 : field.type().pool().position(slot);
    }

    /** What {@link JfrField#read} gives for one field of the struct at a position. */
    public long member(JfrType type, int position, int index) throws JfrException {
        lookup.seek(position);
        for (int before = 0; before < index; before++) {
            type.field(before).skip(lookup);
        }
        return type.field(index).read(lookup);
    }

    /** The number in a named field of the struct that a value stands for; 0 if it is missing. */
    public long number(JfrField field, long value, String name) throws JfrException {
        int position = locate(field, value);
        int index = field.type().indexOf(name);
        return position < 0 || index < 0 ? 0 : member(field.type(), position, index);
    }

    /**
     * The text that a value stands for, or that lies along a path of field names from it; empty if it is missing. A struct
     * of one field, such as a symbol, stands for that field.
     */
    public String text(JfrField field, long value, String... path) throws JfrException {
        JfrType type = field.type();
        int position = locate(field, value);
        for (int step = 0; position >= 0 && step < path.length + MAX_INDIRECTION; step++) {
            if (type.encoding() == JfrType.Encoding.STRING) {
                int encoding = lookup.seek(position).readByte();
                if (encoding != JfrInput.POOLED_STRING) {
                    return lookup.readString(encoding);
                }
                int slot = type.pool().slot(lookup.readVarint());
                position = slot < 0 ? -1 : type.pool().position(slot);
                continue;
            }
            int index = step < path.length ? type.indexOf(path[step]) : type.fieldCount() == 1 ? 0 : -1;
            if (index < 0) {
                break;
            }
            position = locate(type.field(index), member(type, position, index));
            type = type.field(index).type();
        }
        return "";
    }

    /** For a string at a position, the id of the constant that holds its text; otherwise empty. */
    public OptionalLong pooledString(int position) throws JfrException {
        return lookup.seek(position).readByte() == JfrInput.POOLED_STRING
                ? OptionalLong.of(lookup.readVarint())
                : OptionalLong.empty();
    }
}
