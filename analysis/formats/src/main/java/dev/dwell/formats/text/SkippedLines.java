package dev.dwell.formats.text;

import dev.dwell.core.Note;
import java.util.List;

/** Counts the lines that a reader did not understand, so that none vanishes unsaid. */
public final class SkippedLines {
    private int count;
    private int first;
    private int pending;
    private int firstPending;

    public void add(int line) {
        first = count++ == 0 ? line : Math.min(first, line);
    }

    /** Counts only if {@link #confirm} follows: a prompt or a log after the data is no loss. */
    public void suspect(int line) {
        firstPending = pending++ == 0 ? line : firstPending;
    }

    public void confirm() {
        for (; pending > 0; pending--) {
            add(firstPending);
        }
    }

    public void forgetSuspects() {
        pending = 0;
    }

    public int count() {
        return count;
    }

    /** @param expected completes "that is not" */
    public List<Note> notes(String expected) {
        return count == 0
                ? List.of()
                : List.of(new Note(
                        "lines-skipped",
                        "Skipped " + count + (count == 1 ? " line that is" : " lines that are") + " not " + expected
                                + "; the first is line " + first + "."));
    }
}
