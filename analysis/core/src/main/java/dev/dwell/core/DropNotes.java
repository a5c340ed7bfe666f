package dev.dwell.core;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The agent's notes on what it dropped. The first number in such a note is one batch's count, so the notes add up. */
public final class DropNotes {
    private static final Pattern COUNTED = Pattern.compile("(\\D*)(\\d{1,12})( .*)");

    private DropNotes() {}

    /** 0 for a note of any other kind. */
    public static long count(Note note) {
        if (!note.code().startsWith("dropped-")) {
            return 0;
        }
        Matcher parts = COUNTED.matcher(note.message());
        return parts.matches() ? Long.parseLong(parts.group(2)) : 0;
    }

    public static Note withCount(Note note, long count) {
        return new Note(note.code(), COUNTED.matcher(note.message()).replaceFirst("$1" + count + "$3"));
    }
}
