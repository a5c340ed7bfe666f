package dev.dwell.core.answer;

import dev.dwell.core.Note;
import dev.dwell.core.diagnose.Diagnosis;
import dev.dwell.core.diagnose.Evidence;
import dev.dwell.core.diagnose.MemoryReport;
import dev.dwell.core.diagnose.UseReport;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.query.NamePattern;
import dev.dwell.core.query.Query;
import dev.dwell.core.query.Question;
import dev.dwell.core.query.TimeBound;
import dev.dwell.core.recording.Summary;
import dev.dwell.core.report.Calls;
import dev.dwell.core.report.Flame;
import dev.dwell.core.report.FlameView;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.report.Share;
import dev.dwell.core.report.Top;
import dev.dwell.core.request.Counted;
import dev.dwell.core.request.Endpoints;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Usage;
import dev.dwell.core.slow.SlowSummary;
import dev.dwell.core.source.Detail;
import dev.dwell.core.source.Dimension;
import dev.dwell.core.source.Source;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The answers about one source. */
public record Reports(Source source) {
    private static final Note NOT_BY_LABEL = new Note(
            "no-match", "No JVM with these labels counted a request. Counts are not kept by a request's own labels.");

    Comparisons comparisons() {
        return new Comparisons(source);
    }

    DeployReports deploys() {
        return new DeployReports(source);
    }

    SlowReports slow() {
        return new SlowReports(source);
    }

    Top top(Question question) {
        Grouping by = grouping(question);
        Top.Order order = Top.Order.parse(question.get("sort", "self"));
        Source.Samples samples = source.samples(question, Detail.of(by));
        return Top.of(samples.profile(), withApp(question, samples.app()), by, order);
    }

    Flame flame(Question question) {
        Source.Samples samples = source.samples(question, Detail.STACKS);
        return Flame.of(samples.profile(), withApp(question, samples.app()), view(question));
    }

    Share share(Question question) {
        NamePattern pattern = new NamePattern(
                question.parameters().containsKey("regex") ? question.get("regex") : question.require("pattern"));
        return Share.of(source.samples(question, Detail.STACKS).profile(), pattern, question.query());
    }

    /** Of one frame by its exact name, or of those that a pattern finds. */
    Calls calls(Question question) {
        Predicate<String> frame = question.parameters().containsKey("regex")
                ? new NamePattern(question.get("regex"))
                : question.require("frame")::equals;
        Grouping by = grouping(question);
        Source.Samples samples = source.samples(question, Detail.of(by));
        Query query = withApp(question, samples.app());
        return Calls.of(by.apply(samples.profile(), query.app()), frame, query);
    }

    /** With a type or an event in the question, of that alone. */
    Summary summary(Question question) {
        Source.Contents contents = source.contents(question);
        Query query = question.query();
        List<Question> each = query.type() != null || query.event() != null
                ? List.of(question)
                : source.types(question).stream().map(question::withType).toList();
        List<Profile> profiles = each.stream()
                .map(one -> source.samples(one, Detail.of(Dimension.STACK, Dimension.THREAD))
                        .profile())
                .toList();
        return Summary.of(
                contents.facts(),
                contents.period(),
                profiles,
                contents.events().isEmpty()
                        ? profiles.stream().map(Summary.Event::of).toList()
                        : contents.events(),
                endpoints(question),
                contents.slowRequests());
    }

    Endpoints endpoints(Question question) {
        List<String> types = question.get("costs").equals("false") ? List.of() : source.types(question);
        List<RequestStats> counts = source.endpoints(question);
        Counted counted = source.counted(question);
        if (counted == null) {
            return new Endpoints(List.of(), List.of(NOT_BY_LABEL)).withNotes(source.notes(question));
        }
        Question unfiltered = question.with(question.query().rangeAndLabels());
        Function<String, @Nullable Profile> cost = type -> types.contains(type)
                ? source.samples(
                                unfiltered.withType(type),
                                Detail.of(Dimension.REQUEST).withOperations())
                        .profile()
                : null;
        return Endpoints.of(
                        counts,
                        question.query().request(),
                        counted.hooks(),
                        cost.apply(Signal.CPU),
                        cost.apply(Signal.ALLOC))
                .withNotes(source.notes(question));
    }

    UseReport resources(Question question) {
        List<List<Usage>> readings = source.readings(question);
        List<Note> notes = new ArrayList<>(source.notes(question));
        if (readings.isEmpty()) {
            notes.add(0, new Note("no-data", "There are no resource readings in this time range."));
        }
        return UseReport.of(readings, notes);
    }

    Diagnosis findings(Question question) {
        String absence = source.absence(question);
        if (absence != null) {
            return Diagnosis.ofNothing(absence).withNotes(List.of(new Note("no-service", "There is no such service.")));
        }
        String type = question.query().type();
        List<String> types = source.types(question);
        if (type != null && !types.isEmpty() && !types.contains(type)) {
            return Diagnosis.ofNothing("there are no " + type + " samples; the types are " + String.join(", ", types));
        }
        List<Note> notes = new ArrayList<>();
        Evidence evidence = evidence(question, notes);
        return Diagnosis.of(evidence, deploys().regressions(question)).withNotes(notes);
    }

    /** @param notes gains what weakens the evidence */
    public Evidence evidence(Question question, List<Note> notes) {
        Evidence sampled = sampled(question, source.types(question));
        Query query = question.query();
        Source.Found<SlowSummary> slow = source.slowSummaries(question, false);
        notes.addAll(source.notes(question));
        notes.addAll(slow.notes());
        return new Evidence(
                        sampled.profiles(),
                        sampled.usage(),
                        slow.items(),
                        // Counts are kept by name alone, so they say nothing of one trace.
                        query.trace() == null
                                ? RequestStats.only(source.endpoints(question), query.request())
                                : List.of(),
                        source.counted(question),
                        List.of(),
                        sampled.app())
                .until(sampled.untilNanos());
    }

    MemoryReport memory(Question question) {
        List<Note> notes = new ArrayList<>();
        MemoryReport report = MemoryReport.of(memoryEvidence(question, notes), notes);
        return question.hasBase()
                ? report.against(MemoryReport.of(sampled(question.base(), List.of()), List.of()))
                : report;
    }

    /** @param notes gains what weakens the evidence */
    public Evidence memoryEvidence(Question question, List<Note> notes) {
        Evidence evidence = sampled(
                question,
                source.types(question).stream()
                        .filter(MemoryReport.TYPES::contains)
                        .toList());
        // Of all that an agent drops, only whole batches matter here.
        source.notes(question).stream()
                .filter(note ->
                        !note.code().startsWith("dropped-") || note.code().endsWith("batches"))
                .forEach(notes::add);
        return evidence;
    }

    /** The readings, and the profiles of some types. */
    private Evidence sampled(Question question, List<String> types) {
        List<Profile> profiles = new ArrayList<>();
        AppFrames app = AppFrames.DEFAULT;
        for (String type : types) {
            Detail detail = MemoryReport.TYPES.contains(type)
                    ? new Detail(EnumSet.of(Dimension.STACK, Dimension.CLASS, Dimension.STATE), true, false)
                    : Detail.of(
                            Dimension.STACK,
                            Dimension.REQUEST,
                            type.equals(Signal.WALL) ? Dimension.THREAD : Dimension.CLASS);
            Source.Samples samples = source.samples(question.withType(type), detail);
            profiles.add(samples.profile());
            app = app.plus(samples.app());
        }
        TimeBound to = question.query().to();
        long now = TimeBound.at(question.clock().instant()).nanos();
        return new Evidence(
                        profiles,
                        source.readings(question),
                        List.of(),
                        List.of(),
                        null,
                        List.of(),
                        question.query().app().or(app))
                .until(to == null ? now : to.fromStart() ? 0 : Math.min(now, to.nanos()));
    }

    /** With the packages that the agents found, unless the user named some. */
    static Query withApp(Question question, AppFrames found) {
        return question.query().withApp(question.query().app().or(found));
    }

    static Grouping grouping(Question question) {
        return Grouping.parse(question.get("by", "method"));
    }

    /** Each value of {@code root} is one frame on the way to the node to show. */
    static FlameView view(Question question) {
        return new FlameView(question.flag("inverted"), question.flag("fold"), question.all("root"));
    }
}
