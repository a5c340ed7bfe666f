package dev.dwell.server.store;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One row of an answer. Each call reads the next column, and all must be read. */
public interface Row {
    long number();

    String text();

    byte[] bytes();

    long[] numbers();

    double[] reals();

    List<String> texts();

    /** Two lists of texts, as keys and values. */
    default Map<String, String> textMap() {
        return map(texts(), texts());
    }

    static <V> Map<String, V> map(List<String> keys, List<V> values) {
        Map<String, V> map = new TreeMap<>();
        for (int at = 0; at < keys.size(); at++) {
            map.put(keys.get(at), values.get(at));
        }
        return map;
    }
}
