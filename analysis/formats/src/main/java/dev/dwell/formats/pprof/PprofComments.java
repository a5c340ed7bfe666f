package dev.dwell.formats.pprof;

import dev.dwell.core.Note;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Provenance;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Carries a profile's provenance through pprof's comments, so that an export keeps its account of itself. */
final class PprofComments {
    private static final String PREFIX = "dwell.";

    private final Map<String, List<String>> values = new HashMap<>();

    PprofComments(List<String> comments) {
        for (String comment : comments) {
            int equals = comment.indexOf('=');
            if (comment.startsWith(PREFIX) && equals > 0) {
                values.computeIfAbsent(comment.substring(PREFIX.length(), equals), key -> new ArrayList<>())
                        .add(comment.substring(equals + 1));
            }
        }
    }

    static List<String> of(Profile profile) {
        Provenance source = profile.provenance();
        List<String> comments = new ArrayList<>(List.of(
                "event=" + profile.signal().event(),
                "end=" + source.endNanos(),
                "processCpu=" + source.processCpuNanos(),
                "coveredCpu=" + source.coveredCpuNanos(),
                "weight=" + source.weight(),
                "biasedWeight=" + source.biasedWeight(),
                "operations=" + source.operations()));
        source.engines().forEach(engine -> comments.add("engine=" + engine));
        source.notes().forEach(note -> comments.add("note=" + note.code() + " " + note.message()));
        return comments.stream().map(PREFIX::concat).toList();
    }

    boolean writtenByDwell() {
        return values.containsKey("event");
    }

    String event() {
        return values.getOrDefault("event", List.of("pprof")).get(0);
    }

    Provenance period(long startNanos, long durationNanos) {
        long end = number("end") > 0
                ? number("end")
                : startNanos > 0 ? Math.max(startNanos, startNanos + durationNanos) : 0;
        return Provenance.UNKNOWN.withPeriod(startNanos, end, durationNanos).withOperations(number("operations"));
    }

    Provenance provenance() {
        List<Note> notes = values.getOrDefault("note", List.of()).stream()
                .map(note -> note.split(" ", 2))
                .map(parts -> new Note(parts[0], parts[parts.length - 1]))
                .toList();
        return new Provenance(
                        values.getOrDefault("engine", List.of()),
                        0,
                        0,
                        0,
                        number("processCpu"),
                        number("coveredCpu"),
                        number("weight"),
                        number("biasedWeight"),
                        0,
                        List.of())
                .withNotes(notes);
    }

    private long number(String key) {
        try {
            return Math.max(
                    0, Long.parseLong(values.getOrDefault(key, List.of("0")).get(0)));
        } catch (NumberFormatException notOurs) {
            return 0;
        }
    }
}
