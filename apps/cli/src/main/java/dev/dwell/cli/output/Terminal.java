package dev.dwell.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.formats.json.Json;
import java.io.Console;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Results go to stdout, notes and progress to stderr. Names are users' text, so control characters never get through. */
public final class Terminal {
    private final PrintStream out = new PrintStream(System.out, false, UTF_8);
    private final PrintStream err = new PrintStream(System.err, true, UTF_8);
    private final boolean colour = isTerminal(1) && System.getenv("NO_COLOR") == null;

    public enum Style {
        PLAIN(""),
        BOLD("1"),
        DIM("2"),
        BAD("31"),
        GOOD("32"),
        WARNING("33");

        private final String code;

        Style(String code) {
            this.code = code;
        }
    }

    /** Whether file descriptor 1 or 2 is a terminal. */
    static boolean isTerminal(int descriptor) {
        if ("dumb".equals(System.getenv("TERM"))) {
            return false;
        }
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd", Integer.toString(descriptor)))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException | UnsupportedOperationException notLinux) {
            return hasConsole();
        }
    }

    /** From JDK 22 there can be a console without a terminal, and a method that tells. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean hasConsole() {
        Console console = System.console();
        try {
            return console != null
                    && (Runtime.version().feature() < 22
                            || Boolean.TRUE.equals(
                                    Console.class.getMethod("isTerminal").invoke(console)));
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }

    public void line(String text) {
        line(text, Style.PLAIN);
    }

    public void line(String text, Style style) {
        out.println(
                colour && style != Style.PLAIN
                        ? "\u001b[" + style.code + "m" + clean(text) + "\u001b[0m"
                        : clean(text));
    }

    /** A blank line, then a title. */
    public void heading(String title) {
        line("");
        line(title, Style.BOLD);
    }

    /** Text of Dwell's own making, as it is. */
    public void lines(String text) {
        out.print(text);
    }

    public void json(Object result) {
        out.writeBytes(Json.bytes(result));
        out.println();
    }

    /** A result as JSON, or as text followed by its notes. */
    public void show(Object result, boolean asJson, List<Note> notes, Runnable text) {
        if (asJson) {
            json(result);
        } else {
            text.run();
            notes(notes);
        }
    }

    /** Says how many rows a limit left out, if any. */
    public void more(int rows) {
        if (rows > 0) {
            line("... and " + Units.count(rows) + " more; --limit 0 shows all.", Style.DIM);
        }
    }

    public void wrote(String file) {
        if (!file.equals("-")) {
            status("Wrote " + file);
        }
    }

    public void notes(List<Note> notes) {
        out.flush();
        for (Note note : notes) {
            status("note: " + note.message());
        }
    }

    public void status(String text) {
        err.println(clean(text));
    }

    public void error(String message) {
        out.flush();
        status("dwell: " + message);
    }

    static String clean(String text) {
        char[] letters = text.toCharArray();
        for (int at = 0; at < letters.length; at++) {
            letters[at] = !Character.isISOControl(letters[at])
                    ? letters[at]
                    : Character.isWhitespace(letters[at]) ? ' ' : '?';
        }
        return new String(letters);
    }
}
