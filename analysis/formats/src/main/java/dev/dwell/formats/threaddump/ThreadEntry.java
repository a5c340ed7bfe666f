package dev.dwell.formats.threaddump;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.profile.FrameNames;
import dev.dwell.core.profile.Stacks;
import dev.dwell.core.threads.DumpedThread;
import dev.dwell.formats.ForeignFrames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One thread's entry while it is being read. */
final class ThreadEntry {
    private static final Pattern MODULE = Pattern.compile("^(?:[\\w.@-]*+/){1,2}(?!0x|\\d)|(?<=\\()[\\w.@+-]*+/");

    static final String INITIALIZATION = "lock on the initialization of ";

    String name = "";
    String id = "";
    long kernelId;
    boolean virtual;
    String state = "UNKNOWN";
    double cpuMillis = -1;
    /** Its header says "in Object.wait()". */
    boolean saidToWait;

    private final List<String> stack = new ArrayList<>();
    private final Map<String, DumpedThread.Lock> held = new LinkedHashMap<>();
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

    void holds(DumpedThread.Lock lock) {
        held.put(lock.id(), lock);
    }

    /** The lock that it is blocked, parked or waiting on. The first mention stands, since only a header names the owner. */
    void stopsAt(DumpedThread.Lock lock) {
        awaited = awaited == null || !lock.ownerId().isEmpty() ? lock : awaited;
    }

    /** In {@code Object.wait} a thread gives up a monitor that its stack still shows as locked. */
    void waitsOn(DumpedThread.Lock monitor) {
        released = monitor;
    }

    void awaitsInitialization(String className) {
        awaited = initialization(FrameNames.normalize(className));
    }

    /** The thread that runs a class's static initializer holds this. */
    private static DumpedThread.Lock initialization(String className) {
        return new DumpedThread.Lock("<clinit> " + className, INITIALIZATION + className, "");
    }

    /** A lock in the form {@code java.lang.Object@1b2c}. */
    static DumpedThread.Lock lockOf(String identity, String ownerId) {
        return new DumpedThread.Lock(
                identity, FrameNames.className(identity.replaceFirst("@(0x)?\\p{XDigit}*$", "")), ownerId);
    }

    boolean isInWait() {
        return !stack.isEmpty() && stack.get(0).startsWith("java.lang.Object.wait");
    }

    Collection<DumpedThread.Lock> listedAsHeld() {
        return held.values();
    }

    /** Whether it needs a monitor back after {@code wait()}, and the dump does not say which. */
    boolean relocksUnnamed() {
        return isInWait() && state.equals("BLOCKED") && awaited == null && released == null;
    }

    DumpedThread finish() {
        boolean blocked = state.equals("BLOCKED");
        DumpedThread.Lock needed = isInWait() && !blocked ? null : awaited == null && blocked ? released : awaited;
        // Older JDKs show a wait for a class's initialization only as a running thread that is said to wait.
        if (needed == null && saidToWait && state.equals("RUNNABLE") && hasFrames() && !isInWait()) {
            needed = initialization("a class");
        }
        Set<String> locks = new HashSet<>(held.keySet());
        stack.stream()
                .filter(frame -> frame.contains(".<clinit>("))
                .forEach(frame -> locks.add(initialization(frame.substring(0, frame.indexOf(".<clinit>(")))
                        .id()));
        Stream.of(awaited, released).filter(Objects::nonNull).forEach(lock -> locks.remove(lock.id()));
        return new DumpedThread(
                name, id, kernelId, virtual, state, List.copyOf(stack), needed, Set.copyOf(locks), cpuMillis);
    }
}
