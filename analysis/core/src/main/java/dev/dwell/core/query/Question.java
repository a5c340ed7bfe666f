package dev.dwell.core.query;

import dev.dwell.core.BadInputException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a user asked: the options of a command, or the parameters of a request, which have the same names. */
public record Question(Map<String, List<String>> parameters, Query query, Clock clock) {
    /** Short for labels of the same names, which tell one JVM from another. */
    public static final List<String> PROCESS_LABELS = List.of("instance", "host", "pod");

    public static final Question ALL = of(Map.of(), Clock.systemUTC());

    private static final String BASE = "base-";

    public static Question of(Map<String, List<String>> parameters, Clock clock) {
        List<String> labels = new ArrayList<>(parameters.getOrDefault("label", List.of()));
        for (String key : PROCESS_LABELS) {
            for (String name : parameters.getOrDefault(key, List.of())) {
                labels.add(name.isEmpty() ? "" : key + "=" + name);
            }
        }
        Map<String, List<String>> options = new HashMap<>(parameters);
        options.put("label", labels);
        return new Question(parameters, Query.parse(options, clock), clock);
    }

    public List<String> all(String name) {
        return parameters.getOrDefault(name, List.of());
    }

    /** The last value of a parameter; empty if it has none. */
    public String get(String name) {
        List<String> values = all(name);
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

    /** Empty if none was named. */
    public String service() {
        return get("service");
    }

    public Question with(Query changed) {
        return new Question(parameters, changed, clock);
    }

    public Question withType(String type) {
        return with(query.withType(type));
    }

    /** With a type, unless it names a type or an event already. */
    public Question orType(String type) {
        return query.type() != null || query.event() != null ? this : withType(type);
    }

    public boolean hasBase() {
        return parameters.keySet().stream().anyMatch(name -> name.startsWith(BASE) && !name.equals("base-ops"));
    }

    /** The earlier side of a comparison: each {@code base-NAME} stands in for {@code NAME}. */
    public Question base() {
        if (!hasBase()) {
            throw new BadInputException("say what to compare with: base-from and base-to, base-label or base-service");
        }
        Map<String, List<String>> earlier = new HashMap<>(parameters);
        parameters.forEach((name, values) -> {
            if (name.startsWith(BASE)) {
                earlier.put(name.substring(BASE.length()), values);
            }
        });
        return of(earlier, clock);
    }
}
