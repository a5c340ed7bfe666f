package dev.dwell.core.threads;

import dev.dwell.core.Note;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one or more dumps of a JVM show. All but {@code stuck} is of the last.
 *
 * @param stuck the threads that have work, and the same stack in every dump
 */
public record ThreadReport(
        int threadCount,
        int dumpCount,
        Map<String, Long> states,
        List<List<String>> deadlocks,
        List<Blocker> blockers,
        List<Group> stuck,
        List<Group> groups,
        List<Note> notes) {
    /** Threads of one pool, in one state, with one stack, which is leaf first. */
    public record Group(String pool, String state, int count, boolean idle, List<String> threads, List<String> stack) {}

    /** A thread that holds a lock for which others wait. */
    public record Blocker(String thread, String state, String lockClass, List<String> waiters, List<String> stack) {}

    /** The pattern narrows the groups; locks are always followed through all threads. */
    public static ThreadReport of(List<ThreadDump> dumps, Predicate<String> threadName) {
        ThreadDump last = dumps.get(dumps.size() - 1);
        LockGraph graph = new LockGraph(last);
        List<DumpedThread> shown = last.threads().stream()
                .filter(thread -> threadName.test(thread.name()))
                .toList();
        List<DumpedThread> stuck = new ArrayList<>(
                dumps.size() < 2
                        ? List.of()
                        : shown.stream().filter(thread -> !thread.isIdle()).toList());
        for (ThreadDump earlier : dumps.subList(0, dumps.size() - 1)) {
            Map<List<String>, DumpedThread> before = new HashMap<>();
            earlier.threads().forEach(thread -> before.put(List.of(thread.id(), thread.name()), thread));
            stuck.removeIf(thread -> moved(before.get(List.of(thread.id(), thread.name())), thread));
        }
        return new ThreadReport(
                last.threads().size(),
                dumps.size(),
                last.threads().stream()
                        .collect(Collectors.groupingBy(DumpedThread::state, TreeMap::new, Collectors.counting())),
                graph.deadlocks(),
                graph.blockers(),
                group(stuck),
                group(shown),
                last.notes());
    }

    /** A thread that waits in the same place but has used CPU meanwhile is going round a loop. One that runs there may be spinning. */
    private static boolean moved(@Nullable DumpedThread before, DumpedThread now) {
        return before == null
                || !before.stack().equals(now.stack())
                || (!now.state().equals("RUNNABLE")
                        && before.cpuMillis() >= 0
                        && now.cpuMillis() > before.cpuMillis() + (now.state().equals("BLOCKED") ? 5 : 0));
    }

    private static List<Group> group(List<DumpedThread> threads) {
        Map<List<Object>, List<DumpedThread>> alike = threads.stream()
                .collect(Collectors.groupingBy(
                        thread -> List.of(thread.pool(), thread.state(), thread.stack()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return alike.values().stream()
                .map(members -> {
                    DumpedThread one = members.get(0);
                    return new Group(
                            one.pool(),
                            one.state(),
                            members.size(),
                            one.isIdle(),
                            members.stream().map(DumpedThread::title).toList(),
                            one.stack());
                })
                .sorted(Comparator.comparing(Group::idle).thenComparingInt(group -> -group.count))
                .toList();
    }
}
