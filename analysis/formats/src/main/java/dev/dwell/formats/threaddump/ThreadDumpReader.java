package dev.dwell.formats.threaddump;

import dev.dwell.core.BadInputException;
import dev.dwell.core.threads.ThreadDump;
import dev.dwell.formats.text.LogPrefix;
import dev.dwell.formats.text.TextKind;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Reads every dump in a text, whatever else is around them. */
public final class ThreadDumpReader {
    public static final String EXPECTED = "a thread dump";

    private static final Pattern MARKER = Pattern.compile(
            "Full thread dump|(?<![^ ])#\\d+ \"|(?<![^ ])\"[^\"]*\" (?:#\\d|daemon|prio=|Id=|- Thread t@)|  \"threadDump\"");

    private ThreadDumpReader() {}

    public static List<ThreadDump> read(List<String> saved) {
        List<String> lines = LogPrefix.strip(saved, MARKER);
        Predicate<String> has = mark -> lines.stream().anyMatch(line -> line.contains(mark));
        List<ThreadDump> dumps = has.test("\"threadDump\"")
                ? JsonDumps.read(String.join("\n", lines))
                : has.test("\"lockedSynchronizers\"")
                        ? ActuatorDumps.read(String.join("\n", lines))
                        : has.test("3XMTHREADINFO") ? JavacoreDumps.read(lines) : TextDumps.read(lines);
        if (dumps.isEmpty()) {
            TextKind kind = TextKind.of(saved);
            throw kind == TextKind.THREAD_DUMP
                    ? new BadInputException(
                            has.test("java.lang.Thread.State: ")
                                    ? "it has threads' states, but no thread's header in a form that Dwell reads"
                                    : "it has a thread dump's title, but no thread")
                    : kind.isNot(EXPECTED);
        }
        return dumps;
    }
}
