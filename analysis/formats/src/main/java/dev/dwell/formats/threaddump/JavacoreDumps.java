package dev.dwell.formats.threaddump;

import dev.dwell.core.threads.ThreadDump;
import dev.dwell.formats.text.SkippedLines;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the threads of OpenJ9's javacore, in which each line begins with a tag. A thread is known by its address. */
final class JavacoreDumps {
    private static final Pattern HEADER = Pattern.compile("\"(.*)\" J9VMThread:(0x\\p{XDigit}+),.* state:(\\w+).*");
    private static final Pattern BLOCKER =
            Pattern.compile("\\w+ on: (\\S+)(?: Owned by: .*\\(J9VMThread:(0x\\p{XDigit}+))?.*");
    private static final Pattern ENTERED = Pattern.compile("\\(entered lock: ([^\\s,]+).*");
    private static final Pattern KERNEL_ID = Pattern.compile("\\(native thread ID:0x(\\p{XDigit}{1,15}).*");
    private static final Map<String, String> STATES =
            Map.of("R", "RUNNABLE", "B", "BLOCKED", "CW", "WAITING", "P", "WAITING", "Z", "TERMINATED");

    private final List<ThreadDump> dumps = new ArrayList<>();

    /** The thread that caused the dump is listed twice. */
    private final Map<String, ThreadEntry> threads = new LinkedHashMap<>();

    private SkippedLines skipped = new SkippedLines();
    private ThreadEntry entry = new ThreadEntry();

    private JavacoreDumps() {}

    static List<ThreadDump> read(List<String> lines) {
        JavacoreDumps reader = new JavacoreDumps();
        for (int at = 0; at < lines.size(); at++) {
            String[] parts = lines.get(at).strip().split("\\s+", 2);
            if (parts.length == 2 && (parts[1].length() > 20_000 || !reader.accept(parts[0], parts[1]))) {
                reader.skipped.add(at + 1);
            }
        }
        reader.finishDump();
        return reader.dumps;
    }

    private boolean accept(String tag, String text) {
        switch (tag) {
            case "1TISIGINFO" -> finishDump();
            case "3XMTHREADINFO" -> {
                entry = new ThreadEntry();
                return text.startsWith("Anonymous native thread") || with(HEADER, text, this::begin);
            }
            case "3XMTHREADINFO1" -> with(KERNEL_ID, text, id -> entry.kernelId = Long.parseLong(id.group(1), 16));
            case "3XMTHREADBLOCK" -> {
                return with(
                        BLOCKER,
                        text,
                        lock -> entry.stopsAt(
                                ThreadEntry.lockOf(lock.group(1), Objects.requireNonNullElse(lock.group(2), ""))));
            }
            case "4XESTACKTRACE" ->
                entry.addFrame(text.replaceFirst("^at ", "")
                        .replace("(Compiled Code)", "")
                        .replace('/', '.'));
            case "5XESTACKTRACE" -> with(ENTERED, text, lock -> entry.holds(ThreadEntry.lockOf(lock.group(1), "")));
            default -> {}
        }
        return true;
    }

    private static boolean with(Pattern pattern, String text, Consumer<Matcher> action) {
        Matcher match = pattern.matcher(text);
        if (match.matches()) {
            action.accept(match);
        }
        return match.matches();
    }

    private void begin(Matcher header) {
        entry.name = header.group(1);
        entry.id = header.group(2);
        entry.state = STATES.getOrDefault(header.group(3), entry.state);
        threads.put(entry.id, entry);
    }

    private void finishDump() {
        if (!threads.isEmpty()) {
            dumps.add(DumpAssembly.of(
                    List.copyOf(threads.values()), List.of(), false, skipped.notes("a thread's header or lock")));
        }
        threads.clear();
        skipped = new SkippedLines();
    }
}
