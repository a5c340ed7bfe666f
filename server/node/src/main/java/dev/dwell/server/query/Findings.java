package dev.dwell.server.query;

import dev.dwell.core.Note;
import dev.dwell.core.diagnose.Diagnosis;
import dev.dwell.core.diagnose.Evidence;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.request.RequestStats;
import dev.dwell.core.resources.Usage;
import dev.dwell.server.store.SampleQuery.Dimension;
import dev.dwell.server.store.Store;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;

/** Gathers all that is stored of a service as evidence for the diagnosis. */
record Findings(Store store, ProfileQueries profiles, SlowRequests slow) {
    Diagnosis of(Question question) {
        List<List<Usage>> usage = new Readings(question, store).usage();
        List<Profile> all = new ArrayList<>();
        AppFrames app = question.query().app();
        for (String type : ProfileQueries.types(store.tallies(question.selection()))) {
            Question ofType = question.with(question.query().withType(type));
            ProfileQueries.Selected selected = profiles.select(
                    ofType,
                    EnumSet.of(Dimension.STACK, type.equals(Signal.WALL) ? Dimension.THREAD : Dimension.CLASS),
                    1);
            all.add(ProfileQueries.withinRange(selected.profile(), question.selection()));
            app = app.plus(selected.query().app());
        }
        RequestQueries counts = new RequestQueries(store);
        List<RequestStats> endpoints = counts.endpoints(question);
        List<Note> notes = new ArrayList<>(question.notes());
        return Diagnosis.of(new Evidence(
                        all,
                        usage,
                        slow.withoutTail(question, notes),
                        // Counts are kept by name alone, so they say nothing of one trace.
                        question.trace().isEmpty()
                                ? RequestStats.only(endpoints, question.query().request())
                                : List.of(),
                        counts.counted(question, endpoints),
                        List.of(),
                        app))
                .withNotes(notes);
    }
}
