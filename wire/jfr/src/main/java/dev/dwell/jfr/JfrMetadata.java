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

    private enum Word {
        CLASS,
        FIELD,
        NAME,
        ID,
        POOLED,
        DIMENSION,
        VALUE,
        OTHER
    }

    private static final Map<String, Word> WORDS = Map.of(
            "class",
            Word.CLASS,
            "field",
            Word.FIELD,
            "name",
            Word.NAME,
            "id",
            Word.ID,
            "constantPool",
            Word.POOLED,
            "dimension",
            Word.DIMENSION,
            "value",
            Word.VALUE);

    /** A node of the metadata's tree, with only the attributes that matter here. */
    private static final class Element {
        final Word tag;
        String name = "";
        String id = "";
        String type = "";
        /** The index of a string, or -1. */
        long value = -1;

        boolean pooled;
        boolean array;
        final List<Element> children = new ArrayList<>();

        Element(Word tag) {
            this.tag = tag;
        }
    }

    private final JfrInput in;
    private final JfrInput lookup;
    private final int[] positions;
    // Most strings are labels and descriptions that nothing reads, so each is decoded on first use.
    private final @Nullable String[] strings;
    private final @Nullable Word[] words;
    private final List<Element> classes = new ArrayList<>();

    private JfrMetadata(JfrInput in, JfrInput lookup) throws JfrException {
        this.in = in;
        this.lookup = lookup;
        positions = new int[in.readCount()];
        strings = new String[positions.length];
        words = new Word[positions.length];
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
        metadata.readTree();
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

    /** What a string means as a tag or as an attribute's name. */
    private Word word(long index) throws JfrException {
        Word known = index >= 0 && index < words.length ? words[(int) index] : null;
        if (known == null) {
            known = WORDS.getOrDefault(string(index), Word.OTHER);
            words[(int) index] = known;
        }
        return known;
    }

    /** Not recursive: the optimising compiler took most of a second over that, inside the profiled application. */
    private void readTree() throws JfrException {
        @Nullable Element[] open = new Element[MAX_DEPTH + 2];
        int[] childrenLeft = new int[open.length];
        childrenLeft[0] = 1;
        for (int depth = 0, elements = 0; depth >= 0; ) {
            if (childrenLeft[depth]-- == 0) {
                depth--;
            } else if (depth > MAX_DEPTH || ++elements > MAX_ELEMENTS) {
                throw new JfrException("the chunk is damaged: its metadata is too deep or too large");
            } else {
                open[depth + 1] = element(open[depth]);
                childrenLeft[++depth] = in.readCount();
            }
        }
    }

    /** Reads up to an element's children. Null for one that says nothing of a type's layout, as most do. */
    private @Nullable Element element(@Nullable Element parent) throws JfrException {
        Word tag = word(in.readVarint());
        int attributes = in.readCount();
        if (tag != Word.CLASS && tag != Word.FIELD && (parent == null || parent.tag != Word.FIELD)) {
            in.skipVarints(2L * attributes);
            return null;
        }
        Element element = new Element(tag);
        for (int left = attributes; left > 0; left--) {
            attribute(element, word(in.readVarint()), in.readVarint());
        }
        if (tag == Word.CLASS) {
            classes.add(element);
        } else if (parent != null) {
            parent.children.add(element);
        }
        return element;
    }

    private void attribute(Element element, Word key, long value) throws JfrException {
        if (key == Word.NAME) {
            element.name = string(value);
        } else if (key == Word.ID) {
            element.id = string(value);
        } else if (key == Word.CLASS) {
            element.type = string(value);
        } else if (key == Word.POOLED) {
            element.pooled = !string(value).equals("false");
        } else if (key == Word.DIMENSION) {
            element.array = !string(value).equals("0");
        } else if (key == Word.VALUE) {
            element.value = value;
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
                if (child.tag == Word.FIELD) {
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

    private long nanosPerUnit(Element field, Map<String, JfrType> byId) throws JfrException {
        for (Element annotation : field.children) {
            JfrType type = byId.get(annotation.type);
            if (type != null && annotation.value >= 0 && type.name().equals("jdk.jfr.Timespan")) {
                int step = List.of("NANOSECONDS", "MICROSECONDS", "MILLISECONDS", "SECONDS")
                        .indexOf(string(annotation.value));
                return step < 0 ? 0 : Math.round(Math.pow(1000, step));
            }
        }
        return 0;
    }
}
