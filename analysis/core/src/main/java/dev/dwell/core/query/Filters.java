package dev.dwell.core.query;

import dev.dwell.core.Note;
import dev.dwell.core.profile.HandOverStacks;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Stacks;
import java.util.ArrayList;
import java.util.List;

/** Applies a query's filters to a profile. The time range is applied earlier, by whatever reads the samples. */
public final class Filters {
    private Filters() {}

    public static Profile apply(Profile profile, Query query) {
        Profile kept = byContext(profile, query);
        return byStack(query.stacked() ? HandOverStacks.stacked(kept) : HandOverStacks.unstacked(kept), query);
    }

    /** The thread, request, trace and label options. */
    public static Profile byContext(Profile profile, Query query) {
        if (query.thread() == null
                && query.request() == null
                && query.trace() == null
                && query.labels().isEmpty()) {
            return profile;
        }
        boolean[] passes = new boolean[profile.contexts().size()];
        for (int id = 0; id < passes.length; id++) {
            passes[id] = query.matches(profile.contexts().get(id));
        }
        Profile kept = profile.where(row -> passes[profile.contextId(row)]);
        return kept.size() > 0 || profile.size() == 0
                ? kept
                : kept.withNotes(List.of(
                        new Note("no-match", "No sample has the thread, request, trace or label that was asked for.")));
    }

    /** The focus, ignore and hide options. Focus and ignore see the frames that hide removes. */
    public static Profile byStack(Profile profile, Query query) {
        Profile kept = profile;
        List<Note> notes = new ArrayList<>();
        NamePattern focus = query.focus();
        NamePattern ignore = query.ignore();
        NamePattern hide = query.hide();
        if (focus != null) {
            noteIfUnused(profile, "focus", focus, notes);
            kept = kept.holding(focus::finds);
        }
        if (ignore != null) {
            noteIfUnused(profile, "ignore", ignore, notes);
            Profile before = kept;
            int[] found = before.stacks().nearest(ignore::finds);
            kept = before.where(row -> found[before.stack(row)] == Stacks.ROOT);
        }
        if (hide != null) {
            noteIfUnused(profile, "hide", hide, notes);
            kept = kept.mapFrames(frame -> hide.finds(frame) ? null : frame);
        }
        return kept.withNotes(notes);
    }

    private static void noteIfUnused(Profile profile, String option, NamePattern pattern, List<Note> notes) {
        if (profile.size() > 0 && profile.holding(pattern::finds).size() == 0) {
            notes.add(new Note("no-match", "The " + option + " pattern '" + pattern + "' matches no frame."));
        }
    }
}
