package dev.dwell.formats.jfr;

import dev.dwell.jfr.JfrChunk;
import dev.dwell.jfr.JfrEvents;
import dev.dwell.jfr.JfrException;
import dev.dwell.jfr.JfrType;

/** One event's fields by name, for the rare events where convenience matters more than speed. */
final class EventFields {
    private final JfrChunk chunk;
    private final JfrType type;
    private final long[] values;

    EventFields(JfrChunk chunk, JfrEvents events) throws JfrException {
        this.chunk = chunk;
        type = events.type();
        values = events.read(type, type.fieldCount());
    }

    /** 0 if the event has no such field. */
    long number(String name) {
        int index = type.indexOf(name);
        return index < 0 ? 0 : values[index];
    }

    long nanos(String name) {
        int index = type.indexOf(name);
        return index < 0 ? 0 : type.field(index).nanos(values[index], chunk.header());
    }

    long javaThreadId(String name) throws JfrException {
        int index = type.indexOf(name);
        return index < 0 ? 0 : chunk.number(type.field(index), values[index], "javaThreadId");
    }

    boolean isVirtual(String name) throws JfrException {
        int index = type.indexOf(name);
        return index >= 0 && chunk.number(type.field(index), values[index], "virtual") != 0;
    }

    String text(String name, String... path) throws JfrException {
        int index = type.indexOf(name);
        return index < 0 ? "" : chunk.text(type.field(index), values[index], path);
    }
}
