package dev.dwell.formats.threaddump;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.profile.FrameNames;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.threads.DumpedThread;
import dev.dwell.core.threads.ThreadDump;
import dev.dwell.formats.ForeignFrames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One thread's entry while it is being read. */
final class ThreadEntry {
    private static final Pattern MODULE = Pattern.compile("^(?:[\\w.@-]*+/){1,2}(?!0x|\\d)|(?<=\\()[\\w.@+-]*+/");

    String name = "";
    String id = "";
    long kernelId;
    boolean virtual;
    String state = "UNKNOWN";
    double cpuMillis = -1;
    private final List<String> stack = new ArrayList<>();
    private final Set<String> held = new HashSet<>();
    private DumpedThread.@Nullable Lock awaited;
    private DumpedThread.@Nullable Lock released;

    /** Takes a frame without its module and its per-run suffixes. */
    void addFrame(String text) {
        if (stack.size() >= Stacks.MAX_DEPTH) {
            throw new BadInputException("a thread has more than " + Units.count(Stacks.MAX_DEPTH) + " frames");
        }
        stack.add(ForeignFrames.java(
                        text.indexOf('/') < 0 ? text : MODULE.matcher(text).replaceAll(""), 0)
                .name());
    }

    boolean hasFrames() {
        return !stack.isEmpty();
    }

    void holds(String lock) {
        held.add(lock);
    }

    void awaits(DumpedThread.Lock lock) {
        awaited = lock;
    }

    /** In {@code Object.wait} a thread gives up a monitor that its stack still shows as locked. */
    void waitsOn(DumpedThread.Lock monitor) {
        released = monitor;
    }

    /** A lock in the form {@code java.lang.Object@1b2c}. */
    static DumpedThread.Lock lockOf(String identity, String ownerId) {
        return new DumpedThread.Lock(
                identity, FrameNames.className(identity.replaceFirst("@\\p{XDigit}*$", "")), ownerId);
    }

    DumpedThread finish() {
        DumpedThread.Lock needed = awaited == null && state.equals("BLOCKED") ? released : awaited;
        Stream.of(needed, released).filter(Objects::nonNull).forEach(lock -> held.remove(lock.id()));
        return new DumpedThread(
                name, id, kernelId, virtual, state, List.copyOf(stack), needed, Set.copyOf(held), cpuMillis);
    }

    /** Says what a dump with these threads cannot show. */
    static ThreadDump dump(List<DumpedThread> threads, List<List<String>> reported, boolean carriesVirtual) {
        List<Note> notes = new ArrayList<>();
        if (carriesVirtual && threads.stream().noneMatch(DumpedThread::virtual)) {
            notes.add(
                    new Note(
                            "virtual-threads-missing",
                            "The JVM runs virtual threads, which this kind of dump leaves out. Use 'dwell threads PID' or 'jcmd PID Thread.dump_to_file'."));
        }
        if (threads.stream()
                .anyMatch(thread -> thread.virtual() && thread.state().equals("UNKNOWN"))) {
            notes.add(
                    new Note(
                            "locks-missing",
                            "Before JDK 25, a dump does not show virtual threads' states or locks, so a deadlock among them cannot be seen."));
        }
        Set<String> held =
                threads.stream().flatMap(thread -> thread.held().stream()).collect(Collectors.toSet());
        if (threads.stream()
                .map(DumpedThread::awaited)
                .anyMatch(lock -> lock != null
                        && lock.className().contains("ReentrantLock")
                        && lock.ownerId().isEmpty()
                        && !held.contains(lock.id()))) {
            notes.add(
                    new Note(
                            "owners-missing",
                            "Threads wait for a ReentrantLock whose owner the dump does not show. 'jstack -l' shows the owners that are platform threads."));
        }
        return new ThreadDump(List.copyOf(threads), List.copyOf(reported), notes);
    }
}
