package dev.dwell.server.query;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.query.Query;
import dev.dwell.server.store.Selection;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One request's parameters, read.
 *
 * @param selection has no service if none was named
 */
public record Question(Map<String, List<String>> parameters, Query query, Selection selection, List<Note> notes) {
    /** The last value of a parameter; empty if it has none. */
    public String get(String name) {
        List<String> values = parameters.getOrDefault(name, List.of());
        return values.isEmpty() ? "" : values.get(values.size() - 1);
    }

    public String get(String name, String byDefault) {
        return get(name).isEmpty() ? byDefault : get(name);
    }

    public String require(String name) {
        if (get(name).isEmpty()) {
            throw new BadInputException("the parameter '" + name + "' is needed");
        }
        return get(name);
    }

    public boolean flag(String name) {
        return Query.flag(name, get(name));
    }

    String service() {
        return require("service");
    }

    String request() {
        return Objects.requireNonNullElse(query.request(), "");
    }

    String trace() {
        return Objects.requireNonNullElse(query.trace(), "");
    }

    Question with(Query changed) {
        return new Question(parameters, changed, selection, notes);
    }

    Question with(Selection changed) {
        return new Question(parameters, query, changed, notes);
    }
}
