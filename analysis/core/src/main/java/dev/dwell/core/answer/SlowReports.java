package dev.dwell.core.answer;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.query.Filters;
import dev.dwell.core.query.NamePattern;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.Question;
import dev.dwell.core.report.Flame;
import dev.dwell.core.slow.CallSummary;
import dev.dwell.core.slow.Explanation;
import dev.dwell.core.slow.SlowList;
import dev.dwell.core.slow.SlowOrder;
import dev.dwell.core.slow.SlowProfile;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.core.slow.SlowSummary;
import dev.dwell.core.source.Source;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The answers about slow requests. */
record SlowReports(Source source) {
    SlowList list(Question question) {
        Predicate<SlowSummary> wanted = filter(question);
        Source.Found<SlowSummary> found = source.slowSummaries(question, wantsTail(question));
        Query lowered = question.query().withUsualTraceId();
        if (found.items().isEmpty()
                && !Objects.equals(lowered.trace(), question.query().trace())) {
            return list(question.with(lowered));
        }
        // A server looks for a trace in every service and at any time.
        boolean countable = source.isFiles()
                || (!question.service().isEmpty() && question.query().trace() == null);
        return SlowList.of(
                found.items().stream().filter(wanted).toList(),
                question.query(),
                countable ? source.counted(question) : null,
                Stream.of("cause", "culprit", "call", "min-ms", "max-ms")
                        .anyMatch(name -> !question.get(name).isEmpty()),
                SlowOrder.parse(question.get("sort")),
                notes(question, found));
    }

    /** The merged stacks of the requests that {@link #list} gives, or of the one with an id. */
    Flame flame(Question question) {
        Predicate<SlowSummary> wanted = filter(question);
        Source.Found<SlowRequest> found = question.get("id").isEmpty()
                ? source.slowRequests(question, wantsTail(question))
                : new Source.Found<>(List.of(source.slowRequest(question, question.get("id"))), List.of());
        SlowProfile stacks = new SlowProfile();
        AppFrames app = AppFrames.DEFAULT;
        for (SlowRequest request : found.items()) {
            // An explanation is many times the size of its request, so none is kept.
            Explanation explanation = new Explanation(request, question.query().app());
            if (wanted.test(explanation.summary())) {
                stacks.add(explanation);
                app = app.plus(request.app());
            }
        }
        return Flame.of(
                Filters.byStack(stacks.build().withNotes(notes(question, found)), question.query()),
                Reports.withApp(question, app),
                Reports.view(question));
    }

    Explanation one(Question question) {
        return new Explanation(
                source.slowRequest(question, question.require("id")),
                question.query().app());
    }

    private List<Note> notes(Question question, Source.Found<?> found) {
        return Stream.concat(source.notes(question).stream(), found.notes().stream())
                .toList();
    }

    private static boolean wantsTail(Question question) {
        return question.get("tail").isEmpty() || question.flag("tail");
    }

    private static Predicate<SlowSummary> filter(Question question) {
        NamePattern call = question.get("call").isEmpty() ? null : new NamePattern(question.get("call"));
        double leastMs = Units.parse(question.get("min-ms", "0"), Units.COUNT);
        double mostMs = question.get("max-ms").isEmpty()
                ? Double.POSITIVE_INFINITY
                : Units.parse(question.get("max-ms"), Units.COUNT);
        return one -> one.durationMs() >= leastMs
                && one.durationMs() <= mostMs
                && allows(question.get("cause"), one.cause())
                && allows(question.get("culprit"), one.culprit())
                && (call == null || one.calls().stream().map(CallSummary::name).anyMatch(call));
    }

    private static boolean allows(String wanted, @Nullable String actual) {
        return wanted.isEmpty() || wanted.equals(actual);
    }
}
