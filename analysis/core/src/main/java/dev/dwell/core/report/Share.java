package dev.dwell.core.report;

import dev.dwell.core.Note;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Signal;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.query.NamePattern;
import dev.dwell.core.query.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** How much of a profile is in stacks with any frame that a pattern finds, and which frames it found. */
public record Share(
        String type,
        String unit,
        String event,
        double share,
        Number weight,
        long samples,
        Number total,
        List<Match> frames,
        int frameCount,
        Trust trust,
        List<Note> notes) {
    public record Match(String name, Number total) {}

    public static Share of(Profile profile, NamePattern pattern, Query query) {
        Profile matched = profile.holding(pattern::finds);
        List<Match> frames = FrameWeights.of(matched).stream()
                .filter(entry -> pattern.test(entry.name()))
                .sorted(Comparator.comparingLong(FrameWeights.Entry::total)
                        .reversed()
                        .thenComparing(FrameWeights.Entry::name))
                .map(entry -> new Match(entry.name(), profile.amount(entry.total())))
                .toList();
        List<Note> notes = new ArrayList<>(Trust.notesOn(profile));
        if (frames.isEmpty()) {
            notes.add(new Note("no-match", "The pattern '" + pattern + "' matches no frame."));
        }
        Signal signal = profile.signal();
        return new Share(
                signal.type(),
                signal.unit(),
                signal.event(),
                profile.share(matched.totalWeight()),
                profile.amount(matched.totalWeight()),
                matched.totalCount(),
                profile.amount(profile.totalWeight()),
                frames.stream().limit(query.limitOr(Top.DEFAULT_LIMIT)).toList(),
                frames.size(),
                Trust.of(profile),
                notes);
    }
}
