package dev.dwell.core.counters;

import dev.dwell.core.Note;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Trust;
import dev.dwell.core.query.Query;
import dev.dwell.core.report.FrameWeights;
import dev.dwell.core.report.Grouping;
import dev.dwell.core.report.Top;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Two event profiles frame by frame, by the smaller of the two shares. A is the suspect, such as cache misses; B is time. */
public record Correlation(String typeA, String typeB, List<Row> frames, int frameCount, List<Note> notes) {
    /** The share from which a frame's part in an event is high. */
    public static final double HIGH = 0.1;

    /**
     * @param confirmed both shares are high
     * @param dismissed it has much of A, but too little of B to matter
     */
    public record Row(String name, double shareA, double shareB, boolean confirmed, boolean dismissed) {}

    public static Correlation of(Profile a, Profile b, Query query, Grouping by) {
        Map<String, Double> first = shares(a, query, by);
        Map<String, Double> second = shares(b, query, by);
        List<Row> rows = Stream.concat(first.keySet().stream(), second.keySet().stream())
                .distinct()
                .map(name -> {
                    double inA = first.getOrDefault(name, 0.0);
                    double inB = second.getOrDefault(name, 0.0);
                    return new Row(
                            name,
                            inA,
                            inB,
                            inA >= HIGH && inB >= HIGH && !name.startsWith("["),
                            inA >= HIGH && inB < HIGH);
                })
                .sorted(Comparator.<Row>comparingDouble(row -> -Math.min(row.shareA, row.shareB))
                        .thenComparingDouble(row -> -Math.max(row.shareA, row.shareB))
                        .thenComparing(Row::name))
                .toList();
        List<Note> notes = new ArrayList<>();
        for (Profile profile : List.of(a, b)) {
            Trust.notesOn(profile)
                    .forEach(note ->
                            notes.add(new Note(note.code(), profile.signal().type() + ": " + note.message())));
        }
        // A dismissed frame ranks low by its nature, and is half of the answer.
        int limit = query.limitOr(Top.DEFAULT_LIMIT);
        List<Row> shown = IntStream.range(0, rows.size())
                .filter(at -> at < limit || (query.limit() == null && rows.get(at).dismissed))
                .mapToObj(rows::get)
                .toList();
        return new Correlation(a.signal().type(), b.signal().type(), shown, rows.size(), notes);
    }

    /** An event is charged to the code that caused it, and the kernel's time in handling it must go to the same frame. */
    private static Map<String, Double> shares(Profile profile, Query query, Grouping by) {
        Profile user =
                by.apply(profile.mapFrames(frame -> frame.kind() == Frame.Kind.KERNEL ? null : frame), query.app());
        return FrameWeights.of(user).stream()
                .filter(entry -> entry.self() > 0)
                .collect(Collectors.toMap(FrameWeights.Entry::name, entry -> user.share(entry.self())));
    }
}
