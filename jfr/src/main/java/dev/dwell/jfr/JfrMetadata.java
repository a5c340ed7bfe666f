package dev.dwell.jfr;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the types that a chunk declares. */
final class JfrMetadata {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_ELEMENTS = 1_000_000;

    /** A node of the metadata's tree, with only the attributes that matter here. */
    private static final class Element {
        String tag = "";
        String name = "";
        String id = "";
        String type = "";
        String value = "";
        boolean pooled;
        boolean array;
        List<Element> children = List.of();
    }

    private final JfrInput in;
    private final JfrInput lookup;
    private final int[] positions;
    // Most strings are labels and descriptions that nothing reads, so each is decoded on first use.
    private final @Nullable String[] strings;
    private final List<Element> classes = new ArrayList<>();
    private int elements;

    private JfrMetadata(JfrInput in, JfrInput lookup) throws JfrException {
        this.in = in;
        this.lookup = lookup;
        positions = new int[in.readCount()];
        strings = new String[positions.length];
        for (int i = 0; i < positions.length; i++) {
            positions[i] = in.position();
            in.skipString(in.readByte());
        }
    }

    /** Both cursors are over the same chunk; the first is at the metadata event. */
    static List<JfrType> read(JfrInput in, JfrInput lookup) throws JfrException {
        in.readVarint();
        if (in.readVarint() != JfrChunk.METADATA) {
            throw new JfrException("the chunk is damaged: its metadata is not where its header says");
        }
        in.skipVarints(3);
        JfrMetadata metadata = new JfrMetadata(in, lookup);
        metadata.element(0);
        return metadata.types();
    }

    private String string(long index) throws JfrException {
        if (index < 0 || index >= strings.length) {
            throw new JfrException("the chunk is damaged: its metadata names a string that it lacks");
        }
        String text = strings[(int) index];
        if (text == null) {
            text = lookup.readString(lookup.seek(positions[(int) index]).readByte());
            strings[(int) index] = text;
        }
        return text;
    }

    private Element element(int depth) throws JfrException {
        if (depth > MAX_DEPTH || ++elements > MAX_ELEMENTS) {
            throw new JfrException("the chunk is damaged: its metadata is too deep or too large");
        }
        Element element = new Element();
        element.tag = string(in.readVarint());
        for (int left = in.readCount(); left > 0; left--) {
            attribute(element, string(in.readVarint()), in.readVarint(), depth);
        }
        int children = in.readCount();
        element.children = children == 0 ? element.children : new ArrayList<>();
        for (int i = 0; i < children; i++) {
            element.children.add(element(depth + 1));
        }
        if (element.tag.equals("class")) {
            classes.add(element);
        }
        return element;
    }

    private void attribute(Element element, String key, long value, int depth) throws JfrException {
        if (key.equals("name")) {
            element.name = string(value);
        } else if (key.equals("id")) {
            element.id = string(value);
        } else if (key.equals("class")) {
            element.type = string(value);
        } else if (key.equals("constantPool")) {
            element.pooled = !string(value).equals("false");
        } else if (key.equals("dimension")) {
            element.array = !string(value).equals("0");
        } else if (key.equals("value") && depth > 3) {
            element.value = string(value);
        }
    }

    private List<JfrType> types() throws JfrException {
        Map<String, JfrType> byId = new HashMap<>();
        List<JfrType> types = new ArrayList<>();
        for (Element element : classes) {
            try {
                types.add(new JfrType(Long.parseLong(element.id), element.name));
            } catch (NumberFormatException e) {
                throw new JfrException("the chunk is damaged: a type has no id");
            }
            byId.put(element.id, types.get(types.size() - 1));
        }
        for (int i = 0; i < types.size(); i++) {
            List<JfrField> fields = new ArrayList<>();
            for (Element child : classes.get(i).children) {
                if (child.tag.equals("field")) {
                    JfrType type = byId.get(child.type);
                    if (type == null) {
                        throw new JfrException("the chunk is damaged: a field has a type that is not declared");
                    }
                    fields.add(new JfrField(child.name, type, child.pooled, child.array, nanosPerUnit(child, byId)));
                }
            }
            types.get(i).define(fields);
        }
        for (JfrType type : types) {
            type.measure(0);
        }
        return types;
    }

    private static long nanosPerUnit(Element field, Map<String, JfrType> byId) {
        for (Element annotation : field.children) {
            JfrType type = byId.get(annotation.type);
            if (type != null && type.name().equals("jdk.jfr.Timespan")) {
                int step = List.of("NANOSECONDS", "MICROSECONDS", "MILLISECONDS", "SECONDS")
                        .indexOf(annotation.value);
                return step < 0 ? 0 : Math.round(Math.pow(1000, step));
            }
        }
        return 0;
    }
}
