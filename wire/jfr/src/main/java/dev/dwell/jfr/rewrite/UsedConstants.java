package dev.dwell.jfr.rewrite;

import dev.dwell.jfr.JfrChunk;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrField;
import dev.dwell.jfr.JfrInput;
import dev.dwell.jfr.JfrType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects the constants that some values refer to, directly or through other constants. */
final class UsedConstants {
    static final class Constant {
        final JfrType type;
        final long id;
        final int start;
        int end;

        Constant(JfrType type, long id, int start) {
            this.type = type;
            this.id = id;
            this.start = start;
        }
    }

    private final JfrChunk chunk;
    private final JfrInput in;
    private final Map<JfrType, BitSet> seen = new HashMap<>();
    private final List<Constant> found = new ArrayList<>();

    UsedConstants(JfrChunk chunk) {
        this.chunk = chunk;
        in = chunk.input(0);
    }

    /** Visits the value at a position, apart from the field with the index {@code except}. */
    void visit(JfrType type, int position, int except) throws JfrException {
        in.seek(position);
        value(type, except);
    }

    /** Follows the constants found so far to those that they refer to. The list is the queue, as chains can be long. */
    Map<JfrType, List<Constant>> byType() throws JfrException {
        Map<JfrType, List<Constant>> pools = new LinkedHashMap<>();
        for (int next = 0; next < found.size(); next++) {
            Constant constant = found.get(next);
            visit(constant.type, constant.start, -1);
            constant.end = in.position();
            pools.computeIfAbsent(constant.type, type -> new ArrayList<>()).add(constant);
        }
        return pools;
    }

    private void value(JfrType type, int except) throws JfrException {
        if (type.encoding() == JfrType.Encoding.STRING) {
            chunk.pooledString(in.position()).ifPresent(id -> mark(type, id));
        }
        if (type.encoding() != JfrType.Encoding.STRUCT) {
            type.skip(in, 1);
        }
        for (int index = 0; index < type.fieldCount(); index++) {
            JfrField field = type.field(index);
            if (index == except) {
                field.read(in);
                continue;
            }
            for (int left = field.array() ? in.readCount() : 1; left > 0; left--) {
                if (field.pooled()) {
                    mark(field.type(), in.readVarint());
                } else {
                    value(field.type(), -1);
                }
            }
        }
    }

    private void mark(JfrType type, long id) {
        int slot = type.pool().slot(id);
        BitSet slots = seen.computeIfAbsent(type, added -> new BitSet());
        if (slot >= 0 && !slots.get(slot)) {
            slots.set(slot);
            found.add(new Constant(type, id, type.pool().position(slot)));
        }
    }
}
