package dev.dwell.server.query;

import dev.dwell.core.DropNotes;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.query.Filters;
import dev.dwell.core.query.NamePattern;
import dev.dwell.core.query.Query;
import dev.dwell.core.request.Counted;
import dev.dwell.core.slow.Explanation;
import dev.dwell.core.slow.SlowList;
import dev.dwell.core.slow.SlowProfile;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.core.slow.SlowSummary;
import dev.dwell.formats.batch.SlowFragments;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.SlowKey;
import dev.dwell.server.store.SlowQuery;
import dev.dwell.server.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds slow requests, joins their fragments and explains them. */
final class SlowRequests {
    /** The most requests that one answer explains. */
    private static final int MAX_REQUESTS = 5_000;

    private static final int MAX_TAIL_SAMPLES = 1_000;

    private final Store store;

    SlowRequests(Store store) {
        this.store = store;
    }

    SlowList list(Question question) {
        List<Note> notes = new ArrayList<>(question.notes());
        List<SlowSummary> summaries = new ArrayList<>();
        explain(question, wantsTail(question), notes, (explanation, summary) -> summaries.add(summary));
        // A trace is looked for in every service and at any time.
        boolean countable =
                !question.selection().service().isEmpty() && question.trace().isEmpty();
        Counted counted = countable ? new RequestQueries(store).counted(question) : null;
        boolean filtered = Stream.of("cause", "culprit", "call")
                .anyMatch(name -> !question.get(name).isEmpty());
        return SlowList.of(summaries, question.query(), counted, filtered, notes);
    }

    List<SlowSummary> withoutTail(Question question, List<Note> notes) {
        List<SlowSummary> summaries = new ArrayList<>();
        explain(question, false, notes, (explanation, summary) -> summaries.add(summary));
        return summaries;
    }

    /** The merged stacks of the requests that {@link #list} would give, with the query to draw them by. */
    ProfileQueries.Selected merged(Question question) {
        List<Note> notes = new ArrayList<>(question.notes());
        SlowProfile profile = new SlowProfile();
        AppFrames app =
                explain(question, wantsTail(question), notes, (explanation, summary) -> profile.add(explanation));
        return new ProfileQueries.Selected(
                Filters.byStack(profile.build().withNotes(notes), question.query()),
                question.query().withApp(app),
                Set.of());
    }

    private static boolean wantsTail(Question question) {
        return question.get("tail").isEmpty() || question.flag("tail");
    }

    Explanation one(Question question) {
        String id = question.require("id");
        List<SlowKey> keys = store.slowRequests(new SlowQuery(question.selection(), id, "", "", false, 1));
        if (keys.isEmpty()) {
            keys = store.slowRequests(new SlowQuery(question.selection(), id, "", "", true, 1));
        }
        return load(keys, new ArrayList<>()).stream()
                .findFirst()
                .map(request -> new Explanation(request, question.query().app()))
                .orElseThrow(() -> new NotFoundException("no slow request has the id " + id
                        + "; it may not have arrived yet, or be past the retention"));
    }

    /** Returns the rule for application frames that was in force. */
    private AppFrames explain(
            Question question, boolean tail, List<Note> notes, BiConsumer<Explanation, SlowSummary> each) {
        Query query = question.query();
        NamePattern call = question.get("call").isEmpty() ? null : new NamePattern(question.get("call"));
        List<SlowKey> keys = new ArrayList<>(latest(question, false, notes));
        if (tail) {
            keys.addAll(latest(question, true, notes));
        }
        AppFrames found = AppFrames.DEFAULT;
        for (SlowRequest request : load(keys, notes)) {
            // An earlier fragment may have matched under a name that the request no longer has.
            if (query.matches(request.name(), request.traceId(), request.labels())
                    && (call == null || request.made(call))) {
                found = found.plus(request.app());
                Explanation explanation = new Explanation(request, query.app());
                SlowSummary summary = explanation.summary();
                if (allows(question.get("cause"), summary.cause())
                        && allows(question.get("culprit"), summary.culprit())) {
                    each.accept(explanation, summary);
                }
            }
        }
        return query.app().or(found);
    }

    private List<SlowKey> latest(Question question, boolean tail, List<Note> notes) {
        int most = tail ? MAX_TAIL_SAMPLES : MAX_REQUESTS;
        List<SlowKey> keys = store.slowRequests(
                new SlowQuery(question.selection(), "", question.request(), question.trace(), tail, most + 1));
        if (keys.size() <= most) {
            return keys;
        }
        notes.add(new Note(
                tail ? "tail-samples-cut" : "slow-requests-cut",
                "More than " + Units.count(most) + (tail ? " tail samples were kept" : " requests were slow")
                        + "; only the latest are explained here. Narrow the time range for others."));
        return keys.subList(0, most);
    }

    private static boolean allows(String wanted, @Nullable String actual) {
        return wanted.isEmpty() || wanted.equals(actual);
    }

    /** Keeps one note of each kind, with the sum of their counts. */
    private static void add(Note note, List<Note> notes) {
        for (int at = 0; at < notes.size(); at++) {
            if (notes.get(at).code().equals(note.code())) {
                long before = DropNotes.count(notes.get(at));
                if (before > 0) {
                    notes.set(at, DropNotes.withCount(notes.get(at), before + DropNotes.count(note)));
                }
                return;
            }
        }
        notes.add(note);
    }

    /** Adds the notes that the agents sent with the requests. */
    private List<SlowRequest> load(List<SlowKey> keys, List<Note> notes) {
        Set<String> ids = keys.stream().map(SlowKey::id).collect(Collectors.toSet());
        List<SlowRequest> requests = new ArrayList<>();
        AtomicLong bytes = new AtomicLong();
        for (SlowKey.Group group : SlowKey.group(keys)) {
            List<SlowRequest> fragments = new ArrayList<>();
            store.slowFragments(group, batch -> {
                if (fragments.addAll(SlowFragments.decode(batch).stream()
                        .filter(fragment -> ids.contains(fragment.id()))
                        .toList())) {
                    SampleSums.checkRoom(bytes.addAndGet(batch.getSerializedSize()) / 15);
                    batch.getAgent()
                            .getNotesList()
                            .forEach(note -> add(new Note(note.getCode(), note.getMessage()), notes));
                }
            });
            requests.addAll(SlowRequest.merge(
                    fragments, fragments.stream().map(SlowRequest::app).reduce(AppFrames.DEFAULT, AppFrames::plus)));
        }
        return requests;
    }
}
