package dev.dwell.formats.threaddump;

import dev.dwell.core.profile.FrameNames;
import dev.dwell.core.threads.DumpedThread;
import dev.dwell.core.threads.ThreadDump;
import dev.dwell.formats.text.SkippedLines;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text of jstack, Thread.print and SIGQUIT, of Thread.dump_to_file, of {@code ThreadInfo.toString()}, and that of
 * VisualVM, which Spring Boot's actuator also writes. Every header field is optional.
 */
final class TextDumps {
    private static final Pattern HEADER = Pattern.compile(
            "\"(.*)\"( (?:#\\d|daemon|(?:os_)?prio=|tid=|nid=|Id=|- Thread t@|virtual|runnable|waiting|sleeping|in Object).*|)");

    /** Another thread's name may follow, so this one's ends at the first place that it can. */
    private static final Pattern INFO_HEADER =
            Pattern.compile("\"(.*?)\"((?: daemon)?(?: prio=\\d+)? Id=\\d+ (?:in )?[A-Z_]+\\b.*)");

    private static final Pattern INFO_LOCK =
            Pattern.compile(" on (?:lock=)?(\\S+@\\p{XDigit}+)(?: owned by .* Id=(\\d+))?");
    private static final Pattern FILE_HEADER =
            Pattern.compile("#(\\d+) \"(.*)\"( virtual)?(?: ([A-Z_]+))?(?: \\d\\S+)?");
    private static final Pattern NAME_START = Pattern.compile("(?:#\\d+ )?\"");
    private static final Pattern FIELD =
            Pattern.compile(" (#|Id=|t@|tid=|nid=|cpu=)(0x\\p{XDigit}{1,16}|\\d{1,18}(?:[.,]\\d{1,9})?)");
    private static final Pattern STATE =
            Pattern.compile("\\b(RUNNABLE|BLOCKED|TIMED_WAITING|WAITING|NEW|TERMINATED)\\b");
    private static final Pattern LOCK = Pattern.compile(
            "-\\s*+([A-Za-z ()-]*?) *(?:<([^>]+)>|(?<= )(\\S+@\\p{XDigit}+)$)(?: \\(a ([^\\s)]+))?(?:.*(?:, owner #|\" t@)(\\d+))?.*");
    private static final Pattern FRAME = Pattern.compile("at (.+\\([^()]*\\))|([^\\s(]+\\([^()]*\\))");
    private static final Pattern NO_NEWS = Pattern.compile(
            "|Locked (ownable )?synchronizers.*|Number of locked synchronizers.*|- None|- lock is eliminated|\\.\\.\\.|No compile task|Compiling:.*|Mounted virtual thread.*");
    private static final String INITIALIZATION = "- waiting on the Class initialization monitor for ";
    private static final int MAX_LINE = 20_000;
    private static final int MAX_NAME_LINES = 30;

    private final List<ThreadDump> dumps = new ArrayList<>();
    private final List<ThreadEntry> threads = new ArrayList<>();
    private final Set<String> ids = new HashSet<>();
    private final List<List<String>> reported = new ArrayList<>();
    private SkippedLines skipped = new SkippedLines();
    private @Nullable ThreadEntry entry;
    private boolean hasStateLine;
    private boolean inReport;
    private boolean inCycle;
    private boolean carriesVirtual;

    private TextDumps() {}

    static List<ThreadDump> read(List<String> saved) {
        List<String> lines = saved.stream()
                .map(line -> line.length() > MAX_LINE
                        ? "?"
                        : line.replace('\u00a0', ' ').strip())
                .toList();
        TextDumps reader = new TextDumps();
        for (int at = 0; at < lines.size(); ) {
            int end = endOfName(lines, at);
            reader.accept(
                    String.join(" ", lines.subList(at, end)),
                    at + 1,
                    at == 0 || lines.get(at - 1).isEmpty());
            at = end;
        }
        reader.finishDump();
        return reader.dumps;
    }

    /** A thread's name may hold line breaks, so its header may take several lines. */
    private static int endOfName(List<String> lines, int first) {
        String joined = lines.get(first);
        if (!NAME_START.matcher(joined).lookingAt() || endsName(joined)) {
            return first + 1;
        }
        for (int at = first + 1; at < Math.min(lines.size(), first + MAX_NAME_LINES); at++) {
            String line = lines.get(at);
            if (endsName(line) || line.startsWith("java.lang.Thread.State:") || line.startsWith("at ")) {
                break;
            }
            joined += " " + line;
            if (joined.length() < MAX_LINE && endsName(joined)) {
                return at + 1;
            }
        }
        return first + 1;
    }

    private static boolean endsName(String line) {
        Matcher header = HEADER.matcher(line);
        return (header.matches() && !header.group(2).isEmpty())
                || FILE_HEADER.matcher(line).matches()
                || isReportedName(line);
    }

    private static boolean isReportedName(String line) {
        return line.length() > 2 && line.startsWith("\"") && line.endsWith("\":");
    }

    private void accept(String line, int number, boolean afterBlank) {
        Matcher info = INFO_HEADER.matcher(line);
        Matcher header = info.matches() ? info : HEADER.matcher(line);
        Matcher fileHeader = FILE_HEADER.matcher(line);
        if (line.startsWith("Full thread dump")) {
            finishDump();
        } else if (line.startsWith("Found one Java-level deadlock")) {
            finishThread();
            inReport = true;
            inCycle = true;
            reported.add(new ArrayList<>());
        } else if (header.matches() && !(inReport && header.group(2).isEmpty())) {
            start(header);
        } else if (fileHeader.matches()) {
            ThreadEntry thread = begin(fileHeader.group(2), fileHeader.group(1));
            thread.virtual = fileHeader.group(3) != null;
            thread.state = fileHeader.group(4) == null ? thread.state : fileHeader.group(4);
        } else if (inReport) {
            // The JVM's report repeats threads, each as its name and a colon.
            inCycle &= !line.startsWith("Java stack information");
            if (inCycle && isReportedName(line)) {
                reported.get(reported.size() - 1).add(line.substring(1, line.length() - 2));
            }
        } else if (line.startsWith("JNI global ref")) {
            finishThread();
        } else if (entry != null && !NO_NEWS.matcher(line).matches()) {
            // After a header that was not understood, the lines are another thread's, and its locks must not go to this
            // one.
            ThreadEntry thread = line.startsWith("java.lang.Thread.State:") && hasStateLine ? beginUnnamed() : entry;
            if (detail(thread, line)) {
                skipped.confirm();
            } else {
                skipped.suspect(number);
                if (afterBlank && line.contains("\"")) {
                    beginUnnamed();
                }
            }
        }
    }

    private void start(Matcher header) {
        Map<String, String> fields = new HashMap<>();
        for (Matcher field = FIELD.matcher(header.group(2)); field.find(); ) {
            fields.putIfAbsent(field.group(1), field.group(2).replace(',', '.'));
        }
        ThreadEntry thread = begin(
                header.group(1),
                Stream.of("#", "Id=", "t@", "tid=")
                        .map(fields::get)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(""));
        String kernelId = fields.getOrDefault("nid=", "0");
        thread.kernelId = kernelId.startsWith("0x")
                ? Long.parseUnsignedLong(kernelId.substring(2), 16)
                : (long) Double.parseDouble(kernelId);
        thread.cpuMillis = fields.getOrDefault("cpu=", "x").contains("x") ? -1 : Double.parseDouble(fields.get("cpu="));
        Matcher state = STATE.matcher(header.group(2));
        thread.state = state.find()
                ? state.group()
                : !fields.containsKey("#") && fields.containsKey("nid=") ? "VM" : thread.state;
        thread.saidToWait = header.group(2).contains(" in Object.wait()");
        Matcher lock = INFO_LOCK.matcher(header.group(2));
        if (fields.containsKey("Id=") && lock.find()) {
            thread.stopsAt(ThreadEntry.lockOf(lock.group(1), Objects.requireNonNullElse(lock.group(2), "")));
        }
    }

    /** Dumps without a title line follow each other too, and then a thread's id comes again. */
    private ThreadEntry begin(String name, String id) {
        finishThread();
        if (inReport || (!id.isEmpty() && ids.contains(id + " " + name))) {
            finishDump();
        }
        if (!id.isEmpty()) {
            skipped.confirm();
        }
        ids.add(id + " " + name);
        entry = new ThreadEntry();
        entry.name = name;
        entry.id = id;
        hasStateLine = false;
        return entry;
    }

    private ThreadEntry beginUnnamed() {
        return begin("[unreadable header]", "");
    }

    /** False for a line that is not understood. */
    private boolean detail(ThreadEntry thread, String line) {
        Matcher frame = FRAME.matcher(line);
        Matcher lock = LOCK.matcher(line);
        Matcher state = STATE.matcher(line);
        if (frame.matches()) {
            thread.addFrame(frame.group(frame.group(1) == null ? 2 : 1));
        } else if (line.startsWith("java.lang.Thread.State:") && state.find()) {
            thread.state = state.group();
            hasStateLine = true;
        } else if (line.startsWith("Carrying virtual thread")) {
            thread.state = "RUNNABLE";
            carriesVirtual = true;
        } else if (line.startsWith(INITIALIZATION)) {
            thread.awaitsInitialization(line.substring(INITIALIZATION.length()));
        } else if (lock.matches()) {
            addLock(thread, lock);
        } else {
            return false;
        }
        return true;
    }

    private void addLock(ThreadEntry thread, Matcher lock) {
        String id = lock.group(lock.group(2) == null ? 3 : 2);
        if (id.startsWith("no object")) {
            return;
        }
        String owner = Objects.requireNonNullElse(lock.group(5), "");
        DumpedThread.Lock named = lock.group(4) == null
                ? ThreadEntry.lockOf(id, owner)
                : new DumpedThread.Lock(id, FrameNames.className(lock.group(4)), owner);
        carriesVirtual |= named.className().equals("java.lang.VirtualThread");
        switch (lock.group(1)) {
            case "locked", "Locked", "" -> thread.holds(named);
            case "waiting on" -> thread.waitsOn(named);
            case "waiting to lock", "waiting to re-lock in wait()", "parking to wait for", "blocked on" ->
                thread.stopsAt(named);
            default -> {}
        }
    }

    /** A quoted line of some other text has no id, state or stack. */
    private void finishThread() {
        if (entry != null && (!entry.id.isEmpty() || !entry.state.equals("UNKNOWN") || entry.hasFrames())) {
            threads.add(entry);
        }
        entry = null;
    }

    private void finishDump() {
        finishThread();
        reported.removeIf(List::isEmpty);
        if (!threads.isEmpty()) {
            dumps.add(DumpAssembly.of(
                    threads, reported, carriesVirtual, skipped.notes("a thread's header, frame or lock")));
        }
        threads.clear();
        ids.clear();
        reported.clear();
        skipped = new SkippedLines();
        inReport = false;
        carriesVirtual = false;
    }
}
