package dev.dwell.core.query;

import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Context;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which samples to look at, and how many results to give. Null leaves an option out.
 *
 * @param to the end of the range, which is not part of it
 * @param limit the most results, 0 for all; null for the analysis's own default
 * @param stacked put handed-over work under the stack that handed it over
 */
public record Query(
        @Nullable String type,
        @Nullable String event,
        @Nullable TimeBound from,
        @Nullable TimeBound to,
        @Nullable NamePattern thread,
        @Nullable String request,
        @Nullable String trace,
        Map<String, String> labels,
        @Nullable NamePattern focus,
        @Nullable NamePattern ignore,
        @Nullable NamePattern hide,
        AppFrames app,
        @Nullable Integer limit,
        boolean stacked) {
    public static final Query ALL = parse(Map.of(), Clock.systemUTC());

    /** The names that {@link #parse} reads: CLI options without their dashes, and URL parameters. */
    public static final List<String> OPTIONS = List.of(
            "type", "event", "from", "to", "thread", "request", "trace", "label", "focus", "ignore", "hide", "app",
            "limit", "stacked");

    /** Reads the {@link #OPTIONS} and passes over other names. An empty value is no value. */
    public static Query parse(Map<String, List<String>> options, Clock clock) {
        TimeBound from = time(last(options, "from"), clock);
        TimeBound to = time(last(options, "to"), clock);
        if (from != null && to != null && from.fromStart() == to.fromStart() && from.nanos() >= to.nanos()) {
            throw new BadInputException("'from' must be before 'to'");
        }
        String app = last(options, "app");
        String trace = last(options, "trace");
        return new Query(
                last(options, "type"),
                last(options, "event"),
                from,
                to,
                pattern(last(options, "thread")),
                last(options, "request"),
                trace,
                labels(options.getOrDefault("label", List.of())),
                pattern(last(options, "focus")),
                pattern(last(options, "ignore")),
                pattern(last(options, "hide")),
                app == null
                        ? AppFrames.DEFAULT
                        : new AppFrames(List.of(app.trim().split("\\s*,\\s*"))),
                limit(last(options, "limit")),
                flag("stacked", last(options, "stacked")));
    }

    private static @Nullable String last(Map<String, List<String>> options, String name) {
        List<String> values = options.getOrDefault(name, List.of());
        return values.isEmpty() || values.get(values.size() - 1).isEmpty() ? null : values.get(values.size() - 1);
    }

    /** A parameter that is true or false, and false without a value. */
    public static boolean flag(String name, @Nullable String text) {
        if (text != null && !text.matches("true|false|")) {
            throw new BadInputException("'" + name + "' must be true or false");
        }
        return "true".equals(text);
    }

    private static @Nullable TimeBound time(@Nullable String text, Clock clock) {
        return text == null ? null : TimeBound.parse(text, clock);
    }

    private static @Nullable NamePattern pattern(@Nullable String regex) {
        return regex == null ? null : new NamePattern(regex);
    }

    private static Map<String, String> labels(List<String> pairs) {
        Map<String, String> labels = new TreeMap<>();
        for (String pair : pairs) {
            int equals = pair.indexOf('=');
            if (equals > 0) {
                labels.put(pair.substring(0, equals), pair.substring(equals + 1));
            } else if (!pair.isEmpty()) {
                throw new BadInputException("'" + pair + "' is not a label: write KEY=VALUE");
            }
        }
        return Collections.unmodifiableMap(labels);
    }

    private static @Nullable Integer limit(@Nullable String text) {
        if (text != null && !text.matches("\\d{1,9}")) {
            throw new BadInputException("the limit must be a whole number, or 0 for all, not '" + text + "'");
        }
        return text == null ? null : Integer.valueOf(text);
    }

    /** The most results to give, where {@code byDefault} applies if the user named no limit. */
    public int limitOr(int byDefault) {
        int most = limit == null ? byDefault : limit;
        return most == 0 ? Integer.MAX_VALUE : most;
    }

    public Query withType(String wanted) {
        return new Query(
                wanted, null, from, to, thread, request, trace, labels, focus, ignore, hide, app, limit, stacked);
    }

    /** With no other option. */
    public Query rangeAndLabels() {
        return new Query(null, null, from, to, null, null, null, labels, null, null, null, app, null, false);
    }

    /** For samples that a store has already chosen by their request, trace and labels. */
    public Query patternsOnly() {
        return new Query(null, null, null, null, thread, null, null, Map.of(), focus, ignore, hide, app, null, stacked);
    }

    public Query withRange(@Nullable TimeBound start, @Nullable TimeBound end) {
        return new Query(
                type, event, start, end, thread, request, trace, labels, focus, ignore, hide, app, limit, stacked);
    }

    public Query withLabels(Map<String, String> wanted) {
        return new Query(
                type, event, from, to, thread, request, trace, wanted, focus, ignore, hide, app, limit, stacked);
    }

    public Query withApp(AppFrames frames) {
        return new Query(
                type, event, from, to, thread, request, trace, labels, focus, ignore, hide, frames, limit, stacked);
    }

    /** With the id of a whole {@code traceparent} header, and in lower case, as tracers write it. */
    public Query withUsualTraceId() {
        String id = trace == null
                ? null
                : trace.strip()
                        .toLowerCase(Locale.ROOT)
                        .replaceFirst("^.*\\b\\p{XDigit}{2}-(\\p{XDigit}{32})-\\p{XDigit}{16}-.*$", "$1");
        return new Query(type, event, from, to, thread, request, id, labels, focus, ignore, hide, app, limit, stacked);
    }

    public Query withLimit(int most) {
        return new Query(
                type, event, from, to, thread, request, trace, labels, focus, ignore, hide, app, most, stacked);
    }

    /** Whether the thread, request, trace and label options let a context through. */
    public boolean matches(Context context) {
        return (thread == null || thread.test(context.thread()))
                && matches(context.request(), context.trace(), context.labels());
    }

    public boolean matches(String requestName, String traceId, Map<String, String> ownLabels) {
        return (request == null || request.equals(requestName))
                && (trace == null || trace.equals(traceId))
                && ownLabels.entrySet().containsAll(labels.entrySet());
    }
}
