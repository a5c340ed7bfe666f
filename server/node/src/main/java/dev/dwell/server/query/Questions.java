package dev.dwell.server.query;

import dev.dwell.core.BadInputException;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.TimeBound;
import dev.dwell.server.ingest.Retention;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.ServiceSpan;
import dev.dwell.server.store.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads requests' parameters, and settles their time range. */
final class Questions {
    private static final String BASE = "base-";
    private static final long MILLI = 1_000_000;
    private static final long HOUR_MS = 3_600_000;
    private static final long DAY_MS = 24 * HOUR_MS;

    private final Store store;
    private final Retention retention;
    private final boolean files;

    /** @param files the store holds files to look at, so the range is by default all of it and not the last hour */
    Questions(Store store, Retention retention, boolean files) {
        this.store = store;
        this.retention = retention;
        this.files = files;
    }

    Question parse(Map<String, List<String>> parameters) {
        Query query = Query.parse(withProcessAsLabels(parameters), retention.clock());
        List<String> services = parameters.getOrDefault("service", List.of(""));
        String service = services.get(services.size() - 1);
        long toMs =
                query.to() == null ? retention.clock().millis() + (files ? DAY_MS : 1) : resolve(query.to(), service);
        long fromMs = query.from() != null ? resolve(query.from(), service) : files ? 0 : toMs - HOUR_MS;
        fromMs = Math.max(fromMs, retention.cutoffMs());
        Selection selection = new Selection(service, fromMs, Math.max(toMs, fromMs), query.labels());
        return new Question(parameters, query, selection, RangeNotes.of(selection, store, retention.clock()));
    }

    /** The other side of a comparison: each {@code base-NAME} stands in for {@code NAME}. */
    Question base(Question after) {
        Map<String, List<String>> parameters = new HashMap<>(after.parameters());
        after.parameters().forEach((name, values) -> {
            if (name.startsWith(BASE)) {
                parameters.put(name.substring(BASE.length()), values);
            }
        });
        if (parameters.equals(after.parameters())) {
            throw new BadInputException(
                    "say what to compare with: base-from and base-to, base-label, base-instance or base-service");
        }
        return parse(parameters);
    }

    /** A slow request or a trace is found by its id whenever it happened, unless a range is named. */
    Question anyTime(Question question) {
        if (question.query().from() != null || question.query().to() != null) {
            return question;
        }
        Selection asked = question.selection();
        long toMs = asked.toMs() + DAY_MS;
        return question.with(new Selection(asked.service(), retention.cutoffMs(), toMs, asked.labels()));
    }

    /** For a chart: without the time before the service's first data, nor, with files, after its last. */
    Question fitted(Question question) {
        Selection asked = question.selection();
        for (ServiceSpan span : store.services()) {
            if (span.service().equals(asked.service())
                    && span.fromMs() < asked.toMs()
                    && span.toMs() >= asked.fromMs()) {
                long fromMs =
                        question.query().from() == null ? Math.max(asked.fromMs(), span.fromMs()) : asked.fromMs();
                long toMs = question.query().to() == null && files ? span.toMs() + 1 : asked.toMs();
                return question.with(new Selection(asked.service(), fromMs, toMs, asked.labels()));
            }
        }
        return question;
    }

    private static Map<String, List<String>> withProcessAsLabels(Map<String, List<String>> parameters) {
        List<String> labels = new ArrayList<>(parameters.getOrDefault("label", List.of()));
        for (String key : List.of("instance", "host", "pod")) {
            parameters.getOrDefault(key, List.of()).stream()
                    .filter(name -> !name.isEmpty())
                    .forEach(name -> labels.add(key + "=" + name));
        }
        Map<String, List<String>> options = new HashMap<>(parameters);
        options.put("label", labels);
        return options;
    }

    /** An offset such as {@code +30s} counts from the service's first data. */
    private long resolve(TimeBound bound, String service) {
        long startMs = !bound.fromStart()
                ? 0
                : store.services().stream()
                        .filter(span -> service.isEmpty() || span.service().equals(service))
                        .mapToLong(ServiceSpan::fromMs)
                        .min()
                        .orElse(0);
        return bound.resolve(startMs * MILLI) / MILLI;
    }
}
