package dev.dwell.server.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Several texts in one, such that one field can be looked for with a plain substring search: {@code &a&b%26c&}. */
public final class Fields {
    private Fields() {}

    static String join(List<String> fields) {
        return fields.stream().map(field -> escape(field) + "&").collect(Collectors.joining("", "&", ""));
    }

    static List<String> split(String joined) {
        List<String> parts = List.of(joined.split("&", -1));
        return parts.size() < 2
                ? List.of()
                : parts.subList(1, parts.size() - 1).stream()
                        .map(Fields::unescape)
                        .toList();
    }

    /** Equal maps give equal texts. */
    public static String ofLabels(Map<String, String> labels) {
        List<String> pairs = new ArrayList<>();
        new TreeMap<>(labels).forEach((key, value) -> pairs.add(escape(key) + "=" + value));
        return join(pairs);
    }

    public static Map<String, String> toLabels(String joined) {
        Map<String, String> labels = new TreeMap<>();
        for (String pair : split(joined)) {
            int equals = pair.indexOf('=');
            labels.put(unescape(pair.substring(0, equals)), pair.substring(equals + 1));
        }
        return labels;
    }

    /** The substrings that {@link #ofLabels} of a map has exactly when the map has all of these labels. */
    public static List<String> labelSubstrings(Map<String, String> labels) {
        return labels.entrySet().stream()
                .map(label -> ofLabels(Map.of(label.getKey(), label.getValue())))
                .toList();
    }

    private static String escape(String text) {
        return text.replace("%", "%25").replace("&", "%26").replace("=", "%3D");
    }

    private static String unescape(String text) {
        return text.replace("%3D", "=").replace("%26", "&").replace("%25", "%");
    }
}
