package dev.dwell.server.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statement in the SQL that both stores read. {@code @name} is a table, {@code total(column)} a sum that fails where a
 * plain one would wrap around, and each {@code ?} a number, a text, or after {@code IN} a {@code long[]}.
 */
public final class Sql {
    /** As many numbers as fit in one parameter of a request to ClickHouse. */
    public static final int MAX_LIST = 5000;

    private final StringBuilder text = new StringBuilder();
    private final List<Object> values = new ArrayList<>();

    public Sql(String start, Object... parameters) {
        add(start, parameters);
    }

    public Sql add(String more, Object... parameters) {
        text.append(more).append(' ');
        values.addAll(List.of(parameters));
        return this;
    }

    /** Narrows to rows with this value in a column, unless the value is null or empty. */
    public Sql andEquals(String column, @Nullable String value) {
        return value == null || value.isEmpty() ? this : add("AND " + column + " = ?", value);
    }

    /** @param orAbsent also lets through the rows that lack a label's key */
    public Sql andLabels(Map<String, String> labels, boolean orAbsent) {
        labels.forEach((key, value) -> add(
                "AND (" + (orAbsent ? "NOT has(label_keys, ?) OR" : "has(label_keys, ?) AND")
                        + " label_values[indexOf(label_keys, ?)] = ?)",
                key,
                key,
                value));
        return this;
    }

    public List<Object> values() {
        return values;
    }

    /**
     * @param dialect rewrites the text between parameters
     * @param placeholder what stands for the parameter with an index
     */
    public String text(UnaryOperator<String> dialect, IntFunction<String> placeholder) {
        String[] pieces = text.toString().split("\\?", -1);
        StringBuilder whole = new StringBuilder(dialect.apply(pieces[0]));
        for (int index = 1; index < pieces.length; index++) {
            whole.append(placeholder.apply(index - 1)).append(dialect.apply(pieces[index]));
        }
        return whole.toString();
    }

    /** Lists that each fit in a parameter. */
    public static List<long[]> chunks(long[] numbers) {
        return IntStream.iterate(0, from -> from < numbers.length, from -> from + MAX_LIST)
                .mapToObj(from -> Arrays.copyOfRange(numbers, from, Math.min(numbers.length, from + MAX_LIST)))
                .toList();
    }
}
