package dev.dwell.formats.threaddump;

import dev.dwell.core.Note;
import dev.dwell.core.Units;
import dev.dwell.core.threads.DumpedThread;
import dev.dwell.core.threads.ThreadDump;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Makes a dump of its threads' entries, and says what it cannot show. */
final class DumpAssembly {
    private static final List<String> OWNED =
            List.of("ReentrantLock", "ReentrantReadWriteLock", "StampedLock", "Semaphore", ThreadEntry.INITIALIZATION);

    private DumpAssembly() {}

    static ThreadDump of(
            List<ThreadEntry> entries, List<List<String>> reported, boolean carriesVirtual, List<Note> earlier) {
        findRelockedMonitors(entries);
        List<DumpedThread> threads = entries.stream().map(ThreadEntry::finish).toList();
        List<Note> notes = new ArrayList<>(earlier);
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
        notes.addAll(unknownOwners(threads));
        return new ThreadDump(threads, List.copyOf(reported), notes);
    }

    /** A monitor has one owner. So of those that such a thread lists, it has given up the one that a thread outside wait() lists too. */
    private static void findRelockedMonitors(List<ThreadEntry> entries) {
        Set<String> held = entries.stream()
                .filter(entry -> !entry.isInWait())
                .flatMap(entry -> entry.listedAsHeld().stream().map(DumpedThread.Lock::id))
                .collect(Collectors.toSet());
        entries.stream()
                .filter(ThreadEntry::relocksUnnamed)
                .forEach(entry -> entry.listedAsHeld().stream()
                        .filter(lock -> held.contains(lock.id()))
                        .findFirst()
                        .ifPresent(entry::stopsAt));
    }

    private static List<Note> unknownOwners(List<DumpedThread> threads) {
        Set<String> held =
                threads.stream().flatMap(thread -> thread.held().stream()).collect(Collectors.toSet());
        Set<String> ids = threads.stream()
                .map(DumpedThread::id)
                .filter(id -> !id.isEmpty())
                .collect(Collectors.toSet());
        Set<String> kinds = new TreeSet<>();
        int waiting = 0;
        for (DumpedThread thread : threads) {
            DumpedThread.Lock lock = thread.awaited();
            boolean owned = lock != null && (held.contains(lock.id()) || ids.contains(lock.ownerId()));
            String kind = thread.state().equals("BLOCKED")
                    ? "monitor"
                    : lock == null
                            ? null
                            : OWNED.stream()
                                    .filter(lock.className()::contains)
                                    .findFirst()
                                    .orElse(null);
            if (!owned && kind != null && !thread.isIdle()) {
                kinds.add(kind.equals(ThreadEntry.INITIALIZATION) ? "class's initialization" : kind);
                waiting++;
            }
        }
        return waiting == 0
                ? List.of()
                : List.of(new Note(
                        "owners-missing",
                        Units.count(waiting, "thread") + (waiting == 1 ? " waits" : " wait") + " for a "
                                + String.join(" or a ", kinds)
                                + " whose holder the dump does not show, so a deadlock could be missed."
                                + (kinds.stream().anyMatch(kind -> kind.startsWith("Reentrant"))
                                        ? " 'jstack -l' shows the platform threads that hold a lock exclusively."
                                        : "")));
    }
}
