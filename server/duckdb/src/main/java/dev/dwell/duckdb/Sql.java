package dev.dwell.duckdb;

import dev.dwell.server.store.Fields;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A statement under construction, with the values of its parameters. A collection of strings or integers is a list. */
final class Sql {
    private final StringBuilder text = new StringBuilder();
    private final List<Object> values = new ArrayList<>();

    Sql(String start, Object... parameters) {
        add(start, parameters);
    }

    Sql add(String more, Object... parameters) {
        text.append(more).append(' ');
        values.addAll(List.of(parameters));
        return this;
    }

    /** Narrows to rows with this value in a column, unless the value is empty. */
    Sql andEquals(String column, String value) {
        return value.isEmpty() ? this : add("AND " + column + " = ?", value);
    }

    Sql andLabels(Map<String, String> labels) {
        Fields.labelSubstrings(labels).forEach(substring -> add("AND contains(labels, ?)", substring));
        return this;
    }

    String text() {
        return text.toString();
    }

    void bind(PreparedStatement statement) throws SQLException {
        for (int index = 0; index < values.size(); index++) {
            Object value = values.get(index);
            if (value instanceof Collection<?> list) {
                String type = list.stream().anyMatch(Integer.class::isInstance) ? "INTEGER" : "VARCHAR";
                value = statement.getConnection().createArrayOf(type, list.toArray());
            }
            statement.setObject(index + 1, value);
        }
    }
}
