package dev.dwell.server.query;

import dev.dwell.core.DropNotes;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.ProfileBuilder;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.query.Filters;
import dev.dwell.core.query.Query;
import dev.dwell.core.request.RequestStats;
import dev.dwell.server.store.SampleQuery;
import dev.dwell.server.store.SampleQuery.Dimension;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.Selection;
import dev.dwell.server.store.Series;
import dev.dwell.server.store.Store;
import dev.dwell.server.store.Tally;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;

/** Builds the profile that a question is about. */
final class ProfileQueries {
    /** The order in which a type becomes the default. */
    private static final List<String> USUAL_TYPES = List.of(Signal.CPU, Signal.WALL, Signal.ALLOC, Signal.LOCK);

    /** Batches word one kind of note with their own figures; a few of them say enough. */
    private static final int NOTES_OF_A_KIND = 2;

    private final Store store;

    /**
     * A filtered profile.
     *
     * @param query the question's, with the agent's application packages unless it names its own
     */
    record Selected(Profile profile, Query query, Set<Series> series) {}

    ProfileQueries(Store store) {
        this.store = store;
    }

    static List<String> types(Collection<Tally> tallies) {
        Comparator<String> usualFirst = Comparator.comparingInt(
                type -> USUAL_TYPES.contains(type) ? USUAL_TYPES.indexOf(type) : USUAL_TYPES.size());
        return tallies.stream()
                .map(tally -> tally.series().signal().type())
                .distinct()
                .sorted(usualFirst.thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    Selected stacks(Question question) {
        return select(question, EnumSet.of(Dimension.STACK), 1);
    }

    /** @param by what the analysis needs kept apart; what the filters need is added */
    Selected select(Question question, Set<Dimension> by, long stepMs) {
        String service = question.service();
        List<Tally> present = store.tallies(question.selection());
        List<Note> notes = new ArrayList<>(question.notes());
        List<Tally> tallies = choose(present, question.query(), notes);
        Query query = question.query();
        if (tallies.isEmpty()) {
            String type = Objects.requireNonNullElse(query.type(), Signal.CPU);
            String others = present.isEmpty() ? "" : " Its types then are: " + String.join(", ", types(present)) + ".";
            Note note = new Note(
                    "no-data",
                    "The service " + service + " has no " + Objects.requireNonNullElse(query.event(), type)
                            + " samples in this time range." + others);
            return new Selected(
                    Profile.empty(new Signal(type, unitOf(type), ""))
                            .withNotes(List.of(note))
                            .withNotes(notes),
                    query,
                    Set.of());
        }
        Set<Series> series = tallies.stream().map(Tally::series).collect(Collectors.toCollection(LinkedHashSet::new));
        Profile profile = sum(question, series, dimensions(by, query), stepMs);
        if (profile.size() == 0
                && (query.request() != null
                        || query.trace() != null
                        || !query.labels().isEmpty())) {
            notes.add(new Note("no-match", "No sample has the request, trace or label that was asked for."));
        }
        // The store has applied the exact filters.
        Query patterns = new Query(
                null,
                null,
                null,
                null,
                query.thread(),
                null,
                null,
                Map.of(),
                query.focus(),
                query.ignore(),
                query.hide(),
                query.app(),
                null,
                query.stacked());
        AppFrames app = query.app().or(tallies.stream().map(Tally::app).reduce(AppFrames.DEFAULT, AppFrames::plus));
        return new Selected(
                Filters.apply(profile.with(provenance(tallies, query).withNotes(notes)), patterns),
                query.withApp(app),
                series);
    }

    /** With the number of requests that the samples belong to, and the time recorded within the range. */
    Profile withWorkDone(Selected selected, Question question) {
        Profile profile = withinRange(selected.profile(), question.selection());
        long operations = question.trace().isEmpty()
                ? RequestStats.operations(
                        new RequestQueries(store).endpoints(question),
                        question.query().request())
                : 0;
        return profile.with(profile.provenance().withOperations(operations));
    }

    /** A provenance covers whole batches; this leaves the share of their time that is in the range. */
    static Profile withinRange(Profile profile, Selection range) {
        Provenance whole = profile.provenance();
        long start = Math.max(whole.startNanos(), range.fromMs() * 1_000_000);
        long end = Math.min(whole.endNanos(), range.toMs() * 1_000_000);
        long span = whole.endNanos() - whole.startNanos();
        return span <= 0 || end - start >= span
                ? profile
                : profile.with(whole.withPeriod(
                        start, end, Math.round((double) whole.durationNanos() * (end - start) / span)));
    }

    /** The tallies of one type and unit, the latest first. */
    private static List<Tally> choose(List<Tally> present, Query query, List<Note> notes) {
        String event = query.event();
        List<Tally> candidates = present.stream()
                .filter(tally ->
                        event == null || tally.series().signal().events().contains(event))
                .sorted(Comparator.comparingLong(
                                (Tally tally) -> -tally.provenance().endNanos())
                        .thenComparing(tally -> tally.series().key())
                        .thenComparing(Tally::provenanceKey))
                .toList();
        String type = query.type() != null || candidates.isEmpty()
                ? query.type()
                : types(candidates).get(0);
        List<Tally> ofType = candidates.stream()
                .filter(tally -> tally.series().signal().type().equals(type))
                .toList();
        List<String> units = ofType.stream()
                .map(tally -> tally.series().signal().unit())
                .distinct()
                .toList();
        if (units.size() > 1) {
            notes.add(new Note(
                    "mixed-units",
                    "This range holds " + type + " in several units (" + String.join(", ", units)
                            + "), which cannot be added. Only the latest, " + units.get(0) + ", is counted."));
        }
        return ofType.stream()
                .filter(tally -> tally.series().signal().unit().equals(units.get(0)))
                .toList();
    }

    private static Set<Dimension> dimensions(Set<Dimension> by, Query query) {
        Set<Dimension> all = new HashSet<>(by);
        if (query.thread() != null) {
            all.add(Dimension.THREAD);
        }
        if (query.focus() != null || query.ignore() != null || query.hide() != null) {
            all.add(Dimension.STACK);
        }
        return all;
    }

    private Profile sum(Question question, Set<Series> series, Set<Dimension> by, long stepMs) {
        Stacks.Builder tree = new Stacks.Builder();
        boolean timed = by.contains(Dimension.TIME);
        List<Profile> parts = new ArrayList<>();
        for (Series one : series) {
            SampleSums sums = new SampleSums(one, tree, timed);
            store.samples(
                    new SampleQuery(question.selection(), one, question.request(), question.trace(), by, stepMs), sums);
            parts.add(sums.build());
        }
        if (parts.size() == 1) {
            return parts.get(0);
        }
        ProfileBuilder all = new ProfileBuilder(parts.get(0).signal(), tree, timed);
        parts.forEach(part -> all.addAll(part, IntUnaryOperator.identity()));
        return all.build();
    }

    /** Of the instances that the labels do not rule out. A label that an instance lacks may be one of its requests'. */
    private static Provenance provenance(List<Tally> tallies, Query query) {
        Provenance sum = Provenance.UNKNOWN;
        Map<String, Set<Note>> notes = new LinkedHashMap<>();
        for (Tally tally : tallies) {
            if (query.labels().entrySet().stream()
                    .allMatch(label -> tally.labels()
                            .getOrDefault(label.getKey(), label.getValue())
                            .equals(label.getValue()))) {
                sum = sum.plus(tally.provenance());
                for (Note note : tally.provenance().notes()) {
                    long count = DropNotes.count(note);
                    Set<Note> kind = notes.computeIfAbsent(note.code(), first -> new LinkedHashSet<>());
                    if (count > 0) {
                        count += kind.stream().mapToLong(DropNotes::count).sum();
                        kind.clear();
                    }
                    kind.add(count > 0 ? DropNotes.withCount(note, count) : note);
                }
            }
        }
        return new Provenance(
                sum.engines(),
                sum.startNanos(),
                sum.endNanos(),
                sum.durationNanos(),
                sum.processCpuNanos(),
                sum.coveredCpuNanos(),
                sum.weight(),
                sum.biasedWeight(),
                0,
                notes.values().stream()
                        .flatMap(kind -> kind.stream().limit(NOTES_OF_A_KIND))
                        .toList());
    }

    private static String unitOf(String type) {
        return switch (type) {
            case Signal.CPU, Signal.WALL, Signal.LOCK -> Units.NANOSECONDS;
            case Signal.ALLOC -> Units.BYTES;
            default -> Units.COUNT;
        };
    }
}
