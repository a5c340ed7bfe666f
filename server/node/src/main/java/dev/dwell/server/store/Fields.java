package dev.dwell.server.store;

import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.Question;
import dev.dwell.core.source.Series;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** How the tables of samples hold a series or a set of labels: as one text, such as {@code &a&b%26c&}. */
public final class Fields {
    /** Finds the labels that tell one JVM from another, in the text of {@link #ofLabels}. */
    public static final String JVM_LABEL = "&(" + String.join("|", Question.PROCESS_LABELS) + ")%3D[^&]*";

    private Fields() {}

    static String join(List<String> fields) {
        return fields.stream().map(field -> escape(field) + "&").collect(Collectors.joining("", "&", ""));
    }

    public static List<String> split(String joined) {
        List<String> parts = List.of(joined.split("&", -1));
        return parts.size() < 2
                ? List.of()
                : parts.subList(1, parts.size() - 1).stream()
                        .map(Fields::unescape)
                        .toList();
    }

    public static String ofSeries(Series series) {
        Signal signal = series.signal();
        return join(List.of(
                signal.type(),
                signal.unit(),
                signal.event(),
                signal.sampler(),
                String.valueOf(signal.biased()),
                String.valueOf(series.scale())));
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

    /** Without those that tell one JVM from another. */
    public static Map<String, String> shared(Map<String, String> labels) {
        Map<String, String> shared = new TreeMap<>(labels);
        Question.PROCESS_LABELS.forEach(shared::remove);
        return shared;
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
