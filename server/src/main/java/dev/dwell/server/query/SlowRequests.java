package dev.dwell.server.query;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.query.Filters;
import dev.dwell.core.query.Query;
import dev.dwell.core.slow.Explanation;
import dev.dwell.core.slow.SlowList;
import dev.dwell.core.slow.SlowRequest;
import dev.dwell.core.slow.SlowSummary;
import dev.dwell.formats.batch.SlowFragments;
import dev.dwell.protocol.v1.AgentNote;
import dev.dwell.server.store.SampleSums;
import dev.dwell.server.store.SlowKey;
import dev.dwell.server.store.SlowQuery;
import dev.dwell.server.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds slow requests, joins their fragments and explains them. */
final class SlowRequests {
    /** The most requests that one answer explains. */
    private static final int MAX_REQUESTS = 5_000;

    private final Store store;

    SlowRequests(Store store) {
        this.store = store;
    }

    SlowList list(Question question) {
        List<Note> notes = new ArrayList<>();
        List<SlowSummary> summaries = new ArrayList<>();
        explain(question, notes, explanation -> summaries.add(explanation.summary()));
        return SlowList.of(summaries, question.query(), notes);
    }

    /** The merged stacks of the requests that {@link #list} would give, with the query to draw them by. */
    Profiles.Selected merged(Question question) {
        List<Note> notes = new ArrayList<>();
        List<Explanation> all = new ArrayList<>();
        AppFrames app = explain(question, notes, all::add);
        return new Profiles.Selected(
                Filters.byStack(Explanation.profile(all).withNotes(notes), question.query()),
                question.query().withApp(app),
                Set.of());
    }

    Explanation one(Question question) {
        String id = question.require("id");
        return load(store.slowRequests(new SlowQuery(question.selection(), id, "", "", 1)), new ArrayList<>()).stream()
                .findFirst()
                .map(request -> new Explanation(request, question.query().app().or(request.app())))
                .orElseThrow(() -> new NotFoundException("no slow request has the id " + id
                        + "; it may not have arrived yet, or be past the retention"));
    }

    /** Returns the rule for application frames that was in force. */
    private AppFrames explain(Question question, List<Note> notes, Consumer<Explanation> each) {
        Query query = question.query();
        List<SlowKey> keys = store.slowRequests(
                new SlowQuery(question.selection(), "", question.request(), question.trace(), MAX_REQUESTS + 1));
        if (keys.size() > MAX_REQUESTS) {
            keys = keys.subList(0, MAX_REQUESTS);
            notes.add(
                    new Note(
                            "slow-requests-cut",
                            "More than " + Units.count(MAX_REQUESTS)
                                    + " requests were slow; only the latest are explained here. Narrow the time range for others."));
        }
        AppFrames app = query.app();
        for (SlowRequest request : load(keys, notes)) {
            // An earlier fragment may have matched under a name that the request no longer has.
            if (query.matches(request.name(), request.traceId(), request.labels())) {
                app = app.or(request.app());
                Explanation explanation = new Explanation(request, query.app().or(request.app()));
                SlowSummary summary = explanation.summary();
                if (allows(question.get("cause"), summary.cause())
                        && allows(question.get("culprit"), summary.culprit())) {
                    each.accept(explanation);
                }
            }
        }
        return app;
    }

    private static boolean allows(String wanted, @Nullable String actual) {
        return wanted.isEmpty() || wanted.equals(actual);
    }

    /** Adds one of each kind of note that the agents sent with the requests. */
    private List<SlowRequest> load(List<SlowKey> keys, List<Note> notes) {
        Set<String> ids = keys.stream().map(SlowKey::id).collect(Collectors.toSet());
        List<SlowRequest> fragments = new ArrayList<>();
        AtomicLong bytes = new AtomicLong();
        for (SlowKey.Group group : SlowKey.group(keys)) {
            store.slowFragments(group, batch -> {
                if (fragments.addAll(SlowFragments.decode(batch).stream()
                        .filter(fragment -> ids.contains(fragment.id()))
                        .toList())) {
                    SampleSums.checkRoom(bytes.addAndGet(batch.getSerializedSize()) / 15);
                    for (AgentNote note : batch.getAgent().getNotesList()) {
                        if (notes.stream().noneMatch(known -> known.code().equals(note.getCode()))) {
                            notes.add(new Note(note.getCode(), note.getMessage()));
                        }
                    }
                }
            });
        }
        return SlowRequest.merge(fragments);
    }
}
