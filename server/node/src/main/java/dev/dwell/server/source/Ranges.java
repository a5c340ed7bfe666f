package dev.dwell.server.source;

import dev.dwell.core.Note;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.Question;
import dev.dwell.core.query.TimeBound;
import dev.dwell.server.store.Gap;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.ServiceSpan;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Settles the time range of one request's questions, and says what it should hold and does not. */
public final class Ranges {
    private static final long MILLI = 1_000_000;
    private static final long DAY_MS = 24 * Hours.MS;

    /** Clocks that differ by less are taken to agree. */
    private static final long SKEW_MS = 60_000;

    private final Stores stores;
    private final boolean files;
    private final long nowMs;
    private final long cutoffMs;
    private @Nullable List<ServiceSpan> spans;

    /** @param files the store holds files to look at, so a range is by default all of it and not the last hour */
    Ranges(Stores stores, boolean files) {
        this.stores = stores;
        this.files = files;
        nowMs = stores.clock().millis();
        cutoffMs = stores.cutoffMs();
    }

    public List<ServiceSpan> spans() {
        if (spans == null) {
            spans = stores.services();
        }
        return spans;
    }

    public Selection of(Question question) {
        Query query = question.query();
        long toMs = query.to() == null ? nowMs + (files ? DAY_MS : 1) : resolve(query.to(), question.service());
        long fromMs = query.from() != null ? resolve(query.from(), question.service()) : files ? 0 : toMs - Hours.MS;
        fromMs = Math.max(fromMs, cutoffMs);
        return new Selection(question.service(), fromMs, Math.max(toMs, fromMs), query.labels());
    }

    /** A slow request or a trace is found by its id whenever it happened, unless a range is named. */
    Selection anyTime(Question question) {
        Selection asked = of(question);
        return question.query().from() != null || question.query().to() != null
                ? asked
                : asked.during(stores.retention().cutoffMs(), asked.toMs() + DAY_MS);
    }

    /** For a chart: without the time before the service's first data, nor, with files, after its last. */
    public Selection fitted(Question question) {
        Selection asked = of(question);
        Query query = question.query();
        if (query.from() != null && (query.to() != null || !files)) {
            return asked;
        }
        return spans().stream()
                .filter(span -> span.service().equals(asked.service())
                        && span.fromMs() < asked.toMs()
                        && span.toMs() >= asked.fromMs())
                .map(span -> asked.during(
                        query.from() == null ? Math.max(asked.fromMs(), span.fromMs()) : asked.fromMs(),
                        query.to() == null && files ? span.toMs() + 1 : asked.toMs()))
                .findAny()
                .orElse(asked);
    }

    /** An offset such as {@code +30s} counts from the service's first data. */
    private long resolve(TimeBound bound, String service) {
        long startMs = !bound.fromStart()
                ? 0
                : spans().stream()
                        .filter(span -> service.isEmpty() || span.service().equals(service))
                        .mapToLong(ServiceSpan::fromMs)
                        .min()
                        .orElse(0);
        return bound.resolve(startMs * MILLI) / MILLI;
    }

    List<Note> notes(Selection range) {
        List<Note> notes = new ArrayList<>();
        // A batch may be of any time before its arrival.
        Stream.concat(stores.raw().gaps().stream(), stores.rollups().gaps().stream())
                .filter(gap -> gap.to().toEpochMilli() > range.fromMs())
                .forEach(gap -> notes.add(damaged(gap)));
        if (!range.service().isEmpty() && Math.abs(range.toMs() - nowMs) < SKEW_MS) {
            new JvmRows(List.of(Slice.raw(stores.raw(), range.during(nowMs + SKEW_MS, Selection.END_MS))))
                    .jvms().values().stream()
                            .map(Jvm::instance)
                            .min(String::compareTo)
                            .ifPresent(instance -> notes.add(new Note(
                                    "clock-ahead",
                                    "The instance " + instance
                                            + " has sent data from more than a minute in the future, which"
                                            + " this time range leaves out. Its clock or the server's is wrong.")));
        }
        return notes;
    }

    private static Note damaged(Gap gap) {
        return new Note(
                "data-damaged",
                "What arrived from " + gap.from().truncatedTo(ChronoUnit.SECONDS) + " to "
                        + gap.to().truncatedTo(ChronoUnit.SECONDS)
                        + " is left out: its file is damaged, and was set aside as "
                        + gap.file() + ".");
    }
}
