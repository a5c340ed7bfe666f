package dev.dwell.formats.text;

import dev.dwell.core.BadInputException;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** The kinds of text that users are likely to give to the wrong command. */
public enum TextKind {
    THREAD_DUMP("a thread dump", "threads"),
    PERF_STAT("the output of perf stat", "stat"),
    SAR("the output of sar", "use"),
    FORCED_DUMP("the output of jstack -F, which shows no thread's name, true state or locks", ""),
    PERF_SCRIPT("the output of perf script", "top"),
    SPEEDSCOPE("a speedscope profile", "top"),
    JSON("JSON", ""),
    MARKUP("an HTML or SVG page", ""),
    LEGACY_PPROF("in pprof's legacy format", ""),
    OTHER("some other text", "");

    /** The line that begins a sample: its time, perhaps its period, and its event. */
    private static final Pattern PERF_SAMPLE =
            Pattern.compile(" \\d++\\.\\d{6,9}: ++(?:\\d++ ++)?[a-zA-Z][^ ]*:(?: |$)");

    private final String description;
    private final String command;

    TextKind(String description, String command) {
        this.description = description;
        this.command = command;
    }

    /** Judges by the first lines. */
    public static TextKind of(List<String> lines) {
        for (String line : lines.subList(0, Math.min(lines.size(), 200))) {
            if (line.contains("Debugger attached successfully") || line.contains(": (state = ")) {
                return FORCED_DUMP;
            }
            if (line.contains("speedscope.app/file-format")
                    || (line.contains("\"type\"") && (line.contains("\"sampled\"") || line.contains("\"evented\"")))) {
                return SPEEDSCOPE;
            }
            if (line.contains(": ")
                    && line.length() < 2000
                    && PERF_SAMPLE.matcher(line).find()) {
                return PERF_SCRIPT;
            }
            if (line.contains("Full thread dump")
                    || line.startsWith("0SECTION")
                    || line.contains("\"threadName\"")
                    || line.contains("java.lang.Thread.State: ")
                    || line.contains("\"threadDump\"")) {
                return THREAD_DUMP;
            }
            if (line.contains("Performance counter stats")
                    || line.contains("\"counter-value\"")
                    || line.contains(",task-clock")) {
                return PERF_STAT;
            }
            if (line.contains(" %idle") || line.contains(" kbmemfree") || line.contains(" runq-sz")) {
                return SAR;
            }
        }
        String first = lines.stream()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .findFirst()
                .orElse("");
        if (first.matches("--- (heapz|contentionz|threadz).*|heap profile:.*")) {
            return LEGACY_PPROF;
        }
        if (first.startsWith("<!")
                || first.startsWith("<?xml")
                || first.startsWith("<html")
                || first.startsWith("<svg")) {
            return MARKUP;
        }
        return first.equals("{") || first.equals("[") || first.startsWith("{\"") || first.startsWith("[{")
                ? JSON
                : OTHER;
    }

    public static TextKind of(byte[] head) throws IOException {
        return of(TextInput.text(head).lines().toList());
    }

    /** The refusal for a text of this kind where another was expected. */
    public BadInputException isNot(String expected) {
        return new BadInputException("it is " + description + ", not " + expected
                + (command.isEmpty() ? "" : "; try 'dwell " + command + "'"));
    }
}
