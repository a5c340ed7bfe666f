package dev.dwell.formats.threaddump;

import dev.dwell.core.BadInputException;
import dev.dwell.core.threads.ThreadDump;
import dev.dwell.formats.text.LogPrefix;
import dev.dwell.formats.text.TextKind;
import java.util.List;
import java.util.regex.Pattern;

/** Reads every dump in a text, whatever else is around them. */
public final class ThreadDumpReader {
    public static final String EXPECTED = "a thread dump";

    private static final Pattern MARKER = Pattern.compile(
            "Full thread dump|(?<![^ ])#\\d+ \"|(?<![^ ])\"[^\"]*\" (?:#\\d|daemon|prio=)|  \"threadDump\"");

    private ThreadDumpReader() {}

    public static List<ThreadDump> read(List<String> saved) {
        List<String> lines = LogPrefix.strip(saved, MARKER);
        List<ThreadDump> dumps = lines.stream().anyMatch(line -> line.contains("\"threadDump\""))
                ? JsonDumps.read(String.join("\n", lines))
                : TextDumps.read(lines);
        if (dumps.isEmpty()) {
            TextKind kind = TextKind.of(saved);
            throw kind == TextKind.THREAD_DUMP
                    ? new BadInputException("the thread dump has no threads; it may be cut")
                    : kind.isNot(EXPECTED);
        }
        return dumps;
    }
}
