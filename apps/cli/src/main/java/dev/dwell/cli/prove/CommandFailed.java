package dev.dwell.cli.prove;

import dev.dwell.cli.Main;
import dev.dwell.cli.output.Terminal;
import dev.dwell.formats.text.LogPrefix;

/** A user's command ended badly, or did not end. */
public final class CommandFailed extends Exception {
    private static final long serialVersionUID = 1L;

    private final String output;

    /** 0 unless it was stopped for taking too long. */
    final long overdueNanos;

    public CommandFailed(String message, String output, long overdueNanos) {
        super(message);
        // Maven colours its errors even when they go to a pipe.
        this.output = LogPrefix.withoutColours(output);
        this.overdueNanos = overdueNanos;
    }

    /** Whether the shell could not find or start the program, which no retry will mend. */
    public boolean isNotFound() {
        return String.valueOf(getMessage()).matches("(?s).* ended with status 12[67]");
    }

    /** Its last lines. */
    public String output() {
        return output;
    }

    public int print(Terminal terminal) {
        terminal.error(getMessage() + (output.isBlank() ? "" : ". Its last output:"));
        output.lines().forEach(line -> terminal.status("  " + line));
        return Main.FAILED;
    }
}
