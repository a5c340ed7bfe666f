package dev.dwell.formats.threaddump;

import dev.dwell.core.profile.FrameNames;
import dev.dwell.core.threads.DumpedThread;
import dev.dwell.core.threads.ThreadDump;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the text of jstack, Thread.print and SIGQUIT, and that of Thread.dump_to_file. Every header field is optional. */
final class TextDumps {
    private static final Pattern HEADER = Pattern.compile(
            "\"(.*)\"( (?:#\\d|daemon|(?:os_)?prio=|tid=|nid=|Id=|virtual|runnable|waiting|sleeping|in Object).*|)");
    private static final Pattern FILE_HEADER =
            Pattern.compile("#(\\d+) \"(.*)\"( virtual)?(?: ([A-Z_]+))?(?: \\d\\S+)?");
    private static final Pattern FIELD =
            Pattern.compile(" (#|Id=|tid=|nid=|cpu=)(0x\\p{XDigit}{1,16}|\\d{1,18}(?:[.,]\\d{1,9})?)");
    private static final Pattern STATE =
            Pattern.compile("\\b(RUNNABLE|BLOCKED|TIMED_WAITING|WAITING|NEW|TERMINATED)\\b");
    private static final Pattern LOCK =
            Pattern.compile("- ?([a-z ()-]*?) *<([^>]+)>(?: \\(a ([^\\s)]+))?(?:, owner #(\\d+))?.*");
    private static final Pattern FRAME = Pattern.compile("(?:at )?([^\\s(]+\\([^()]*\\))");

    private final List<ThreadDump> dumps = new ArrayList<>();
    private final List<DumpedThread> threads = new ArrayList<>();
    private final Set<String> ids = new HashSet<>();
    private final List<List<String>> reported = new ArrayList<>();
    private @Nullable ThreadEntry entry;
    private boolean inReport;
    private boolean inCycle;
    private boolean carriesVirtual;

    private TextDumps() {}

    static List<ThreadDump> read(List<String> lines) {
        TextDumps reader = new TextDumps();
        lines.stream()
                .filter(line -> line.length() < 20_000)
                .forEach(line -> reader.accept(line.replace('\u00a0', ' ').strip()));
        reader.finishDump();
        return reader.dumps;
    }

    private void accept(String line) {
        Matcher header = HEADER.matcher(line);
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
            if (inCycle && line.length() > 2 && line.startsWith("\"") && line.endsWith("\":")) {
                reported.get(reported.size() - 1).add(line.substring(1, line.length() - 2));
            }
        } else if (line.startsWith("JNI global ref")) {
            finishThread();
        } else if (entry != null) {
            detail(entry, line);
        }
    }

    private void start(Matcher header) {
        Map<String, String> fields = new HashMap<>();
        for (Matcher field = FIELD.matcher(header.group(2)); field.find(); ) {
            fields.putIfAbsent(field.group(1), field.group(2).replace(',', '.'));
        }
        ThreadEntry thread = begin(
                header.group(1), fields.getOrDefault("#", fields.getOrDefault("Id=", fields.getOrDefault("tid=", ""))));
        String kernelId = fields.getOrDefault("nid=", "0");
        thread.kernelId = kernelId.startsWith("0x")
                ? Long.parseUnsignedLong(kernelId.substring(2), 16)
                : (long) Double.parseDouble(kernelId);
        thread.cpuMillis = fields.getOrDefault("cpu=", "x").contains("x") ? -1 : Double.parseDouble(fields.get("cpu="));
        Matcher state = STATE.matcher(header.group(2));
        thread.state = state.find()
                ? state.group()
                : !fields.containsKey("#") && fields.containsKey("nid=") ? "VM" : thread.state;
    }

    /** Dumps without a title line follow each other too, and then a thread's id comes again. */
    private ThreadEntry begin(String name, String id) {
        finishThread();
        if (inReport || (!id.isEmpty() && ids.contains(id + " " + name))) {
            finishDump();
        }
        ids.add(id + " " + name);
        entry = new ThreadEntry();
        entry.name = name;
        entry.id = id;
        return entry;
    }

    private void detail(ThreadEntry thread, String line) {
        Matcher frame = FRAME.matcher(line);
        Matcher lock = LOCK.matcher(line);
        Matcher state = STATE.matcher(line);
        if (frame.matches()) {
            thread.addFrame(frame.group(1));
        } else if (line.startsWith("java.lang.Thread.State:") && state.find()) {
            thread.state = state.group();
        } else if (line.startsWith("Carrying virtual thread")) {
            thread.state = "RUNNABLE";
            carriesVirtual = true;
        } else if (lock.matches() && !lock.group(2).startsWith("no object")) {
            String owner = lock.group(4) == null ? "" : lock.group(4);
            DumpedThread.Lock named = lock.group(3) == null
                    ? ThreadEntry.lockOf(lock.group(2), owner)
                    : new DumpedThread.Lock(lock.group(2), FrameNames.className(lock.group(3)), owner);
            carriesVirtual |= named.className().equals("java.lang.VirtualThread");
            switch (lock.group(1)) {
                case "locked", "" -> thread.holds(named.id());
                case "waiting on" -> thread.waitsOn(named);
                case "waiting to lock", "waiting to re-lock in wait()", "parking to wait for" -> thread.awaits(named);
                default -> {}
            }
        }
    }

    /** A quoted line of some other text has no id, state or stack. */
    private void finishThread() {
        if (entry != null && (!entry.id.isEmpty() || !entry.state.equals("UNKNOWN") || entry.hasFrames())) {
            threads.add(entry.finish());
        }
        entry = null;
    }

    private void finishDump() {
        finishThread();
        reported.removeIf(List::isEmpty);
        if (!threads.isEmpty()) {
            dumps.add(ThreadEntry.dump(threads, reported, carriesVirtual));
        }
        threads.clear();
        ids.clear();
        reported.clear();
        inReport = false;
        carriesVirtual = false;
    }
}
