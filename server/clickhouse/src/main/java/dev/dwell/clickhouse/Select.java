package dev.dwell.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.server.store.Fields;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A query under construction. Values are bound as parameters, texts in hexadecimal so that no escaping is involved. */
final class Select {
    private final StringBuilder text = new StringBuilder();
    private final Map<String, Object> parameters = new HashMap<>();

    Select(String start, Object... values) {
        add(start, values);
    }

    /** Each {@code ?} stands for a number, a text, a {@code long[]}, or a set of texts, which becomes a subquery. */
    Select add(String more, Object... values) {
        String[] pieces = more.split("\\?", -1);
        text.append(pieces[0]);
        for (int index = 0; index < values.length; index++) {
            text.append(bind(values[index])).append(pieces[index + 1]);
        }
        text.append(' ');
        return this;
    }

    private String bind(Object value) {
        if (value instanceof String string) {
            return "unhex(" + parameter(hex(string), "String") + ")";
        }
        if (value instanceof Set<?> texts) {
            String joined = texts.stream().map(one -> hex(one.toString())).collect(Collectors.joining(","));
            return "(SELECT unhex(arrayJoin(splitByChar(',', " + parameter(joined, "String") + "))))";
        }
        return value instanceof long[] numbers
                ? parameter(Arrays.toString(numbers), "Array(Int64)")
                : parameter(value.toString(), "Int64");
    }

    private String parameter(String value, String type) {
        String name = "p" + parameters.size();
        parameters.put(name, value);
        return "{" + name + ":" + type + "}";
    }

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }

    /** Narrows to rows with this value in a column, unless the value is empty. */
    Select andEquals(String column, String value) {
        return value.isEmpty() ? this : add("AND " + column + " = ?", value);
    }

    Select andLabels(Map<String, String> labels) {
        Fields.labelSubstrings(labels).forEach(substring -> add("AND position(labels, ?) > 0", substring));
        return this;
    }

    String text() {
        return text.toString();
    }

    Map<String, Object> parameters() {
        return parameters;
    }
}
